schema: schema.graphqls
exec:
  package: generated
  filename: graph/generated/exec.go
  # With no limit, each element of a list gets a goroutine at once.
  worker_limit: 4
model:
  package: generated
  filename: graph/generated/models.go
omit_complexity: true
omit_root_models: true
skip_mod_tidy: true
# The resolvers are written by hand, a file a feature, and are not there yet when a field is new.
skip_validation: true

directives:
  # internal/transport/document reads it from the schema, so no resolver is wrapped in it.
  cost: { skip_runtime: true }

autobind:
  - github.com/ovation/ovation/graph/model

models:
  ID:
    model:
      - github.com/99designs/gqlgen/graphql.ID
      - github.com/ovation/ovation/graph/model.NumberID
  Int:
    model: github.com/ovation/ovation/graph/model.Int
  Int64:
    model: github.com/99designs/gqlgen/graphql.Int64
  CostKind:
    model: github.com/99designs/gqlgen/graphql.String
  Time:
    model: github.com/ovation/ovation/internal/base/clock.Time
  Decimal:
    model:
      - github.com/ovation/ovation/internal/base/money.Decimal
      - github.com/ovation/ovation/internal/feature/roll.Weight
  Viewer:
    model: github.com/ovation/ovation/internal/identity.Caller
  Role:
    model: github.com/ovation/ovation/internal/identity.Role
  UserError:
    model: github.com/ovation/ovation/internal/base/fault.Refusal
  UserErrorCode:
    model: github.com/ovation/ovation/internal/base/fault.Reason
  PageInfo:
    model: github.com/ovation/ovation/internal/base/page.Info
  Article:
    model: github.com/ovation/ovation/internal/feature/article.Article
    fields:
      key: { fieldName: ItemKey }
      poster: { resolver: true }
      posterName: { resolver: true }
      posterId: { resolver: true }
      removalReason: { resolver: true }
  Group:
    model: github.com/ovation/ovation/internal/feature/article.Group
  Remover:
    model: github.com/ovation/ovation/internal/feature/article.Capacity
  Board:
    model: github.com/ovation/ovation/internal/feature/board.Board
  Audience:
    model: github.com/ovation/ovation/internal/feature/board.Audience
  ArticleStatus:
    model: github.com/ovation/ovation/internal/feature/article.Status
  ItemInput:
    model: github.com/ovation/ovation/internal/feature/article.ItemInput
  ArticleOrder:
    model: github.com/ovation/ovation/internal/feature/article.Order
  ArticlePostInput:
    model: github.com/ovation/ovation/internal/feature/article.PostInput
  ArticleUpdateInput:
    model: github.com/ovation/ovation/internal/feature/article.UpdateInput
  Poll:
    model: github.com/ovation/ovation/internal/feature/poll.Poll
    fields:
      options: { resolver: true }
      winners: { resolver: true }
      outcome: { resolver: true }
      mean: { resolver: true }
      voidedCount: { resolver: true }
  PollOption:
    model: github.com/ovation/ovation/internal/feature/poll.Result
  PollStatus:
    model: github.com/ovation/ovation/internal/feature/poll.Status
  ResultsVisibility:
    model: github.com/ovation/ovation/internal/feature/poll.Visibility
  Ballot:
    model: github.com/ovation/ovation/internal/feature/vote.Vote
  TimelineBucket:
    model: github.com/ovation/ovation/internal/feature/poll.Bucket
  PollOptionInput:
    model: github.com/ovation/ovation/internal/feature/poll.OptionInput
  # These are read by the tags of their rows; see internal/base/field.
  BoardCreateInput: { model: "map[string]any" }
  BoardUpdateInput: { model: "map[string]any" }
  SiteInput: { model: "map[string]any" }
  PollCreateInput: { model: "map[string]any" }
  PollUpdateInput: { model: "map[string]any" }
  CouponCreateInput: { model: "map[string]any" }
  CouponUpdateInput: { model: "map[string]any" }
  PollKind:
    model: github.com/ovation/ovation/internal/feature/poll.Kind
  MajorityBase:
    model: github.com/ovation/ovation/internal/feature/poll.MajorityBase
  Share:
    model: github.com/ovation/ovation/internal/feature/poll.Share
  ShareInput:
    model: github.com/ovation/ovation/internal/feature/poll.Share
  Outcome:
    model: github.com/ovation/ovation/internal/feature/poll.Outcome
  Verdict:
    model: github.com/ovation/ovation/internal/feature/poll.Verdict
  Represented:
    model: github.com/ovation/ovation/internal/feature/poll.Represented
  Roll:
    model: github.com/ovation/ovation/internal/feature/roll.Roll
  RollCreateInput:
    model: github.com/ovation/ovation/internal/feature/roll.CreateInput
  RollUpdateInput:
    model: github.com/ovation/ovation/internal/feature/roll.UpdateInput
  Member:
    model: github.com/ovation/ovation/internal/feature/roll.Member
  MemberInput:
    model: github.com/ovation/ovation/internal/feature/roll.MemberInput
  Pass:
    model: github.com/ovation/ovation/internal/feature/pass.Pass
  PassInput:
    model: github.com/ovation/ovation/internal/feature/pass.Input
  Show:
    model: github.com/ovation/ovation/internal/feature/show.Show
    fields:
      current: { resolver: true }
      question: { resolver: true }
  EventType:
    model: github.com/ovation/ovation/internal/feature/event.Type
  Webhook:
    model: github.com/ovation/ovation/internal/feature/webhook.Status
  Site:
    model: github.com/ovation/ovation/internal/feature/site.Site
  ShowCreateInput:
    model: github.com/ovation/ovation/internal/feature/show.CreateInput
  ShowUpdateInput:
    model: github.com/ovation/ovation/internal/feature/show.UpdateInput
  Money:
    model: github.com/ovation/ovation/internal/base/money.Money
  MoneyInput:
    model: github.com/ovation/ovation/internal/base/money.Input
  Coupon:
    model: github.com/ovation/ovation/internal/feature/coupon.Coupon
  CouponType:
    model: github.com/ovation/ovation/internal/feature/coupon.Type
  CouponStatus:
    model: github.com/ovation/ovation/internal/feature/coupon.Status
  Claim:
    model: github.com/ovation/ovation/internal/feature/coupon.Claim
    fields:
      singleUseCode: { resolver: true }
  ClaimStatus:
    model: github.com/ovation/ovation/internal/feature/coupon.ClaimStatus
  CouponQuote:
    model: github.com/ovation/ovation/internal/feature/coupon.Quote
  Redemption:
    model: github.com/ovation/ovation/internal/feature/coupon.Redemption
  CouponCode:
    model: github.com/ovation/ovation/internal/feature/coupon.Code
  Adjustment:
    model: github.com/ovation/ovation/internal/feature/coupon.Adjustment
  RedemptionTotal:
    model: github.com/ovation/ovation/internal/feature/coupon.Total
  Vote:
    model: github.com/ovation/ovation/internal/feature/vote.Listed
    fields:
      weight: { fieldName: CountsFor }
  VoteStatus:
    model: github.com/ovation/ovation/internal/feature/vote.Status
  VoteFilter:
    model: github.com/ovation/ovation/internal/feature/vote.Filter
  VoteSource:
    model: github.com/ovation/ovation/internal/feature/vote.Source
  AuditEntry:
    model: github.com/ovation/ovation/internal/feature/audit.Entry
  TargetType:
    model: github.com/ovation/ovation/internal/feature/audit.TargetType
  Void:
    model: github.com/ovation/ovation/internal/feature/vote.Void
  VoidFilter:
    model: github.com/ovation/ovation/internal/feature/vote.Filter
  Ban:
    model: github.com/ovation/ovation/internal/feature/ban.Ban
