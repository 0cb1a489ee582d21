// What gql returns. At run time each of these is a string.

/** A query, a mutation or a subscription, with the fragments that it spreads. */
export type Operation<Result, Variables> = string & { types: [Result, Variables] };

export type Fragment<Name> = string & { fragment: Name };

export type ResultOf<Of> = Of extends Operation<infer Result, unknown> ? Result : never;
export type VariablesOf<Of> = Of extends Operation<unknown, infer Variables> ? Variables : never;
