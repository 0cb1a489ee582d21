package erasure

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ovation/ovation/internal/feature"
)

// userFields are the fields of the log's details that hold a user's id, or a list of them.
var userFields = []string{"userId", "poster", "voterIds", "proxyId", "remove"}

// eraseFromLog must come before the features, while their records still tell which order ids were the user's.
func eraseFromLog(ctx context.Context, e *feature.Erasure) error {
	var orderIDs []string
	if err := e.SQL.Scan(ctx, &orderIDs, `SELECT order_id FROM claims JOIN coupon_redemptions ON claim_id = claims.id WHERE claims.user_id = @user
		UNION SELECT order_id FROM claims JOIN coupon_early_refunds ON claim_id = claims.id WHERE claims.user_id = @user
		UNION SELECT order_id FROM coupon_order_refunds WHERE user_id = @user`, map[string]any{"user": e.UserID}); err != nil {
		return err
	}
	slices.Sort(orderIDs)
	ids := details("true", func(field, text string) string {
		if text == e.UserID && slices.Contains(userFields, field) {
			return e.StandIn
		} else if _, own := slices.BinarySearch(orderIDs, text); own && field == "orderId" {
			return e.InKey(text)
		}
		return text
	})
	// A user's id may look like that of an article.
	targets := e.IDs("audit_entries", "id", "target_id", "").Within("action LIKE 'user%' OR action IN ('tokensRevoke', 'passesCreate', 'orderRefund')")
	return e.Rewrite(ctx, e.SQL.Write, ids, targets, e.IDs("audit_entries", "id", "actor_id", ", actor_name = NULL"))
}

// eraseReasons blanks the reasons that are about the user, and the log's copies of their articles' bodies.
// It comes last, and finds them by the stand-in.
func eraseReasons(ctx context.Context, e *feature.Erasure) error {
	// A void by voter has an entry for each of its targets, and the same reason in all of them.
	const naming = "detail LIKE '%' || @standIn || '%'"
	const about = naming + " OR target_id = @standIn OR first_id IN (SELECT first_id FROM audit_entries WHERE " + naming + `)
		OR action LIKE 'article%' AND target_id IN (SELECT CAST(id AS TEXT) FROM articles WHERE poster = @standIn)`
	logged := details(about, func(field, text string) string {
		if field == "reason" || field == "posterName" || field == "body" {
			return ""
		}
		return text
	})
	return e.Rewrite(ctx, e.SQL.Write, logged, feature.Column{
		Table: "votes", Key: "target_id, id", Name: "void_reason", New: func(string) string { return "" },
		Where: "(target_id, void_id) IN (SELECT target_id, id FROM audit_entries WHERE action = 'votesVoid' AND (" + about + "))",
	})
}

// details passes each text in some entries' details through replace, with the name of its field or of the list that it is in.
// All else stays byte for byte, since the log's readers rely on the order of the fields.
func details(where string, replace func(field, text string) string) feature.Column {
	return feature.Column{Table: "audit_entries", Key: "id", Name: "detail", Where: where, New: func(detail string) string {
		decoder := jsontext.NewDecoder(strings.NewReader(detail))
		var done []byte
		for field, copied := "", 0; ; {
			start := int(decoder.InputOffset())
			token, err := decoder.ReadToken()
			if err != nil {
				return string(done) + detail[copied:]
			} else if token.Kind() != '"' {
				continue
			}
			if kind, length := decoder.StackIndex(decoder.StackDepth()); kind == '{' && length%2 == 1 {
				field = token.String()
			} else if replaced := replace(field, token.String()); replaced != token.String() {
				start += strings.IndexByte(detail[start:], '"')
				done, _ = jsontext.AppendQuote(append(done, detail[copied:start]...), replaced) // Valid text has been replaced by valid text.
				copied = int(decoder.InputOffset())
			}
		}
	}}
}
