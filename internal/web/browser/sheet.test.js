// A spreadsheet gives the same members however it was saved, or names the line that is wrong.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inBatches } from "../assets/admin/batches.js";
import { mailMergeFile } from "../assets/admin/pass-file.js";
import { rowsOf } from "../assets/admin/sheet.js";
import { findHeader, guessColumns } from "../assets/admin/sheet-columns.js";
import { readMembers } from "../assets/admin/sheet-members.js";
import { readWeights, sumOf } from "../assets/admin/sheet-weights.js";

/** @param {string} text */
function read(text) {
  const rows = rowsOf(text);
  const header = findHeader(rows);
  return readMembers(rows, { header, columns: guessColumns(rows[header], rows.slice(header + 1)) });
}

test("each way of saving a sheet gives the same members", () => {
  const members = [
    { userId: "ann@example.com", name: "Ann Lee", weight: "1.5" },
    { userId: "zoe@example.com", name: "Zoë Müller", weight: "1250" },
  ];
  for (const text of [
    "Name,Email,Shares\nAnn Lee,ann@example.com,1.5\nZoë Müller,zoe@example.com,1250",
    '\ufeff"Shares","E-mail address","Full name"\r\n"1.50","ann@example.com","Ann Lee"\r\n"1,250","zoe@example.com","Zoë Müller"\r\n',
    "sep=;\rName;Address;Email;Shares\rAnn Lee;1 High St, Leeds;ann@example.com;1,5\rZoë Müller;2 Low Rd, York;zoe@example.com;1.250",
    "No.\tFirst name\tSurname\tEmail\tPhone\tNumber of shares\n1\tAnn\tLee\t ann@example.com\u00a0\t555\t1,5\n\n2\tZoë\tMüller\t\u202azoe@example.com\t556\t1\u202f250\n",
    "Members\t\t\n\t\t\nName\tEmail\tShares\nAnn Lee\tann@example.com\t1.5\nName\tEmail\tShares\nZoë Müller\tzoe@example.com\t1250\nTotal\t\t1251.5",
    "姓名，邮箱，持股数（股）\nAnn Lee，ann@example.com，１.５\nZoë Müller，zoe@example.com，1250",
    "1,5;Ann Lee;ann@example.com\n1250;Zoë Müller;zoe@example.com",
    "user_id,name,weight\nann@example.com,Ann Lee,1.5000\nzoe@example.com,Zoë Müller,1250.0000",
  ]) {
    const reading = read(text);
    assert.deepEqual([reading.members, reading.faults], [members, []], text);
  }
});

test("the id is an e-mail address, else a number, else the name", () => {
  for (const [text, member] of /** @type {const} */ ([
    ['Member no,Name\n="007",Ann Lee', { userId: "007", name: "Ann Lee" }],
    ["First name;Last name;Address\nAnn;Lee;1 High St", { userId: "Ann Lee", name: "Ann Lee" }],
    ["名,姓\n三,张", { userId: "张三", name: "张三" }],
    ["ann@example.com", { userId: "ann@example.com" }],
    ["Total,pay@example.com", { userId: "pay@example.com", name: "Total" }],
    ["user_id\n'+4477", { userId: "+4477" }],
    ["Ann Lee,Member,3", { userId: "Ann Lee", name: "Ann Lee", weight: "3" }],
    // A number under an unknown heading is not taken for a weight.
    ["Nom;Courriel;Tél\nAnn;ann@example.com;555", { userId: "ann@example.com", name: "Ann" }],
  ])) {
    assert.deepEqual(read(text).members, [member], text);
  }
});

test("a proxy is given by id or by name, and need not be a member", () => {
  const { members, outsiders } = read(
    "Email,Name,Proxy\na@x.org,Ann,\nb@x.org,Bob,ann\nc@x.org,Cy,A@X.org\nd@x.org,Di,lawyer",
  );
  assert.deepEqual(
    members.map(({ proxyId }) => proxyId),
    [null, "a@x.org", "a@x.org", "lawyer"],
  );
  assert.deepEqual(outsiders, ["lawyer"]);
});

test("a bad row is named by its line", () => {
  const top = 'Email,Name,Shares,Proxy\r\na@x.org,"Ann\r\nLee",1,\r\n\r\n';
  for (const [row, kind] of [
    [",Bob,2,", "noId"],
    ["A@x.org,Bob,2,", "repeat"],
    ["1.23457E+11,Bob,2,", "rounded"],
    [`${"b".repeat(256)},Bob,2,`, "badId"],
    ["b@x.org,Bob,,", "noWeight"],
    ["b@x.org,Bob,0.0,", "zero"],
    ["b@x.org,Bob,-2,", "notNumber"],
    ["b@x.org,Bob,2%,", "notNumber"],
    ["b@x.org,Bob,0.33333,", "decimals"],
    ["b@x.org,Bob,1.250,", "ambiguous"],
    ["b@x.org,Stone,Bob,2,a@x.org", "wide"],
    ['b@x.org,"Bob,2,', "quotes"],
    ["b@x.org,Z\ufffde,2,", "unreadable"],
    ["b@x.org,Bob,2,Bob", "ownProxy"],
    ["b@x.org,Ann Lee,2,ann lee", "whichProxy"],
  ]) {
    const [fault] = read(top + row).faults;
    assert.deepEqual([fault?.line, fault?.kind], [5, kind], row);
  }
  assert.equal(read("a@x.org,Ann,1,5\nb@x.org,Bob,2").faults[0].kind, "wide");
  const tooMany = Array.from({ length: 10_001 }, (_, i) => `m${i}@x.org`);
  assert.deepEqual(read(tooMany.join("\n")).faults, [{ line: 10_001, kind: "tooMany" }]);
});

test("a column's other weights, or the admin, tell a decimal mark from a separator", () => {
  for (const [cells, mark, weights] of /** @type {const} */ ([
    [["1,250", "0,125"], undefined, ["1.25", "0.125"]],
    [["1,250", "2.5", "1,000,000"], undefined, ["1250", "2.5", "1000000"]],
    [["1.250,5", "100", ",5"], undefined, ["1250.5", "100", "0.5"]],
    [["1,5", "2.5", "1,250"], undefined, ["1.5", "2.5", "ambiguous"]],
    [["12,5 %", "10%"], undefined, ["12.5", "10"]],
    [["1,250", "1.5"], ",", ["1.25", "notNumber"]],
  ])) {
    const readings = readWeights([...cells], mark);
    assert.deepEqual(readings.flatMap(Object.values), weights, cells.join(" "));
  }
  assert.equal(sumOf(["0.1", "0.2"]), 0.3);
});

test("a list is split by its bytes, in order", () => {
  const items = Array.from({ length: 3000 }, (_, i) => `${i}${"名".repeat(200)}`);
  assert.deepEqual(inBatches(items), [items.slice(0, 1500), items.slice(1500)]);
});

test("no name runs as a formula in the mail-merge file", () => {
  const pass = { userId: "@ann", name: 'Lee, "A"; =1+1', roles: [], code: "AB-CD" };
  assert.equal(
    mailMergeFile([pass], new URL("https://vote.example.com/s/AGM")),
    `user_id,name,code,link\r\n'@ann,"Lee, ""A"";' =1+1",AB-CD,https://vote.example.com/s/AGM#pass=AB-CD\r\n`,
  );
});
