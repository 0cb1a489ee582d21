/**
 * @param {string} url such as http://127.0.0.1:8080/graphql
 * @param {string} token
 * @param {string} pollId
 * @param {string} optionId
 * @param {string} key the same for each repeat of one ballot, such as a crypto.randomUUID()
 */
export async function castBallot(url, token, pollId, optionId, key) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
    body: JSON.stringify({
      query: `mutation ($pollId: ID!, $optionId: ID!, $key: String) {
        pollVote(id: $pollId, optionIds: [$optionId], idempotencyKey: $key) {
          poll { options { label votes } }
          userErrors { code message }
        }
      }`,
      variables: { pollId, optionId, key },
    }),
  });
  const { data, errors } = await response.json();
  if (errors) throw new Error(errors[0].message, { cause: errors[0].extensions });
  return data.pollVote;
}
