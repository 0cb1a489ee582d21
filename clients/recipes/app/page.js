/** @import { MyVotesQuery, MyVotesQueryVariables } from "./types.js" */

const MY_VOTES = /* GraphQL */ `query MyVotes($board: ID!) {
  viewer { id }
  articles(board: $board, votedByViewer: true) { totalCount }
}`;

async function greet() {
  const token = await (await fetch("/ovation-token")).text();
  if (!token) return "Sign in to vote.";
  /** @type {MyVotesQueryVariables} */
  const variables = { board: "REQUESTS" };
  const response = await fetch("http://127.0.0.1:8080/graphql", {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
    body: JSON.stringify({ query: MY_VOTES, variables }),
  });
  /** @type {{data: MyVotesQuery, errors?: {message: string}[]}} */
  const { data, errors } = await response.json();
  if (errors) return errors[0].message;
  return `Hello, ${data.viewer?.id}. Your votes before this visit: ${data.articles.totalCount}.`;
}

async function render() {
  document.querySelector("[role=status]")?.replaceChildren(await greet());
}

document.forms[0].addEventListener("submit", async (event) => {
  event.preventDefault();
  await fetch("/sign-in", { method: "POST", body: document.querySelector("input")?.value });
  // Setting the attribute, even to the same address, has the elements ask who is signed in now.
  document.querySelector("ovation-board")?.setAttribute("token-url", "/ovation-token");
  await render();
});
render();
