import { ApolloClient, ApolloLink, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { SetContextLink } from "@apollo/client/link/context";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { relayStylePagination } from "@apollo/client/utilities";

/**
 * @param {string} url
 * @param {import("./session.js").Session} session
 * @param {import("graphql-ws").Client} socket from the graphql-ws recipe
 */
export function createApollo(url, session, socket) {
  const http = ApolloLink.from([
    new SetContextLink(() => ({ headers: session.headers })),
    // Optional: sends a hash in place of a document that the server has seen.
    new PersistedQueryLink({ sha256, useGETForHashedQueries: true }),
    new HttpLink({ uri: url }),
  ]);
  return new ApolloClient({
    link: ApolloLink.split(
      (operation) => operation.operationType === "subscription",
      new GraphQLWsLink(socket),
      http,
    ),
    cache: new InMemoryCache({
      typePolicies: {
        Query: {
          fields: { articles: relayStylePagination(listOf) },
        },
      },
    }),
  });
}

/** Each argument but those for paging names another list. @param {Record<string, unknown> | null} args */
function listOf(args) {
  return Object.keys(args ?? {}).filter((name) => !["first", "after", "offset"].includes(name));
}

/** @param {string} text */
async function sha256(text) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export const FRONT_PAGE = gql`
  query FrontPage($first: Int! = 25, $after: String) {
    articles(first: $first, after: $after) {
      edges { cursor node { id title link votes viewerHasVoted } }
      pageInfo { hasNextPage endCursor }
    }
  }
`;

export const LIVE_VOTES = gql`
  subscription LiveVotes($ids: [ID!]!) {
    liveArticles(ids: $ids) { id votes }
  }
`;

export const VOTE = gql`
  mutation Vote($id: ID!) {
    articleVote(id: $id) {
      article { id viewerHasVoted }
      userErrors { code message }
    }
  }
`;
