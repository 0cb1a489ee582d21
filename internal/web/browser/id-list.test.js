import assert from "node:assert/strict";
import { test } from "node:test";
import { formatIds, parseIds } from "../assets/admin/id-list.js";

test("a pasted column becomes ids", () => {
  for (const [text, ids, repeats] of /** @type {const} */ ([
    ["", [], 0],
    ["ann\r\nbob\r\n\r\n", ["ann", "bob"], 0],
    ["ann\rbob", ["ann", "bob"], 0],
    ["\uFEFF ann \n\u00A0bob\u3000\nAnn Lee", ["ann", "bob", "Ann Lee"], 0],
    ["\u202Aann\u202C\n\u200B\n\u3164\nbob\u200B", ["ann", "bob"], 0],
    ['"ann"\n " bob " \n"say ""hi"""\n""', ["ann", "bob", 'say "hi"'], 0],
    ['"ann\n"\nbob', ["ann", "bob"], 0],
    ['"cn=ann,dc=example"\no"brien', ["cn=ann,dc=example", 'o"brien'], 0],
    ["ann\t\t\r\n\tbob\r\ncy,\n;;\n张三，", ["ann", "bob", "cy", "张三"], 0],
    ['ann\nbob\n ann\n"ann"\nAnn', ["ann", "bob", "Ann"], 2],
    ["😀".repeat(255), ["😀".repeat(255)], 0],
  ])) {
    const list = parseIds(text);
    assert.deepEqual([list.ids, list.repeats, list.fault], [ids, repeats, undefined], text);
  }
});

test("each id has the number of its line", () => {
  assert.deepEqual(parseIds('\r\nann\r\n\r\nann\n"bob\n"\ncy').lines, [2, 5, 7]);
});

test("the first line that is not one id is named", () => {
  for (const [text, kind, line] of /** @type {const} */ ([
    ["ann\tAnn Lee", "columns", 1],
    ["ann\r\n\r\nbob,,Bob", "columns", 3],
    ['ann\n"bob";"Bob"', "columns", 2],
    ['"ann\nbob"', "columns", 1],
    ["张三，李四", "columns", 1],
    ["张三\n李四、王五", "columns", 2],
    ["张三；李四", "columns", 1],
    [`\nann\n${"x".repeat(256)}`, "long", 3],
  ])) {
    assert.deepEqual(parseIds(text).fault, { kind, line, limit: 255 }, text);
  }
});

test("a saved list reads back as it was", () => {
  const ids = ["ann", "cn=bob,dc=example", '"cy"', "a;b", "张三，李四"];
  assert.deepEqual(parseIds(formatIds(ids)).ids, ids);
});
