// In a file with no state, so that an extra can import it too.
import { gql } from "../lib/gql.js";

export const BALLOT = gql("fragment OwnBallot on Ballot { id optionIds status }");
export const STANDING = gql(
  "fragment LatestStanding on Poll { viewerBallot { ...OwnBallot } viewerBallotsLeft ballotsPerVoter }",
  BALLOT,
);
