// The parts of schema.graphqls that the pages select.

export type { Viewer } from "#graphql";
export type { Account } from "./session.js";

export interface PollOption {
  id: string;
  label: string;
  imageUrl: string | null;
  canWin: boolean;
  votes: number | null;
  percent: number | null;
}

export interface Poll {
  id: string;
  question: string;
  options: PollOption[];
  status: "DRAFT" | "SCHEDULED" | "OPEN" | "CLOSED";
  opensAt: string;
  closesAt: string | null;
  finalizedAt: string | null;
  maxChoices: number;
  ballotsPerVoter: number;
  allowGuests: boolean;
  allowChange: boolean;
  eligibleCount: number | null;
  listed: boolean;
  resultsVisibility: "ALWAYS" | "AFTER_VOTE" | "AFTER_CLOSE" | "HIDDEN";
  ballotCount: number;
  winners: { id: string }[] | null;
}

export interface Show {
  id: string;
  code: string;
  title: string;
}

export interface Article {
  id: string;
  title: string;
  link: string;
  poster: string;
  posterName: string | null;
  groups: string[];
  postedAt: string;
  votingOpen: boolean;
  votes: number;
  locked: boolean;
}

export interface Money {
  amount: string;
  currency: string;
}

export interface Coupon {
  id: string;
  code: string;
  name: string;
  amountOff: Money | null;
  percentOff: string | null;
  maxDiscount: Money | null;
  minSubtotal: Money | null;
  startsAt: string;
  endsAt: string;
  status: "EXPIRED" | "PAUSED" | "SCHEDULED" | "SOLD_OUT" | "ACTIVE";
  totalCount: number;
  leftCount: number;
  requiresBallot?: boolean;
  singleUseCodes: boolean;
  claimTtlSeconds: number | null;
}

export interface Claim {
  id: string;
  status: "AVAILABLE" | "REDEEMED" | "EXPIRED" | "RELEASED";
  releasesAt: string | null;
  usableUntil?: string | null;
  singleUseCode?: string | null;
  coupon: Coupon;
}

export interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}
