package field

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/base/input"
)

type event struct {
	Title  string `field:"title,locked,max=5"`
	Seats  int    `field:"seats,min=1,default=1"`
	Limit  *int   `field:"limit,locked,min=1,max=9"`
	Guests []int  `field:"guests,custom"`
	Hidden bool
}

var eventFields = Of[event]()

func TestACreateCleansAndSetsWhatIsDeclared(t *testing.T) {
	var check input.Check
	var row event
	in := Input{"title": " a<b ", "seats": 1, "limit": (*int)(nil), "guests": []string{}, "hidden": true}
	eventFields.Create(&check, in, &row)

	require.NoError(t, check.Err())
	assert.Equal(t, event{Title: "a<b", Seats: 1}, row)
	logged, err := json.Marshal(eventFields.LogCreate(in))
	require.NoError(t, err)
	assert.Equal(t, `{"title":"a\u003cb","guests":[],"hidden":true}`, string(logged))
}

func TestABadValueIsRefusedByItsName(t *testing.T) {
	for problem, in := range map[string]Input{
		"input.title must not be blank":                {"title": ""},
		"input.title has 6 characters; the limit is 5": {"title": "sixsix"},
		"input.seats is 0":                             {"seats": 0},
		"input.limit is 10; it must be from 1 to 9":    {"limit": new(10)},
	} {
		var check input.Check
		eventFields.Create(&check, in, &event{})
		assert.ErrorContains(t, check.Err(), problem)
	}
}

func TestAnUpdateChangesOnlyWhatItGives(t *testing.T) {
	stored := event{Title: "too long today", Seats: 3, Limit: new(4)}
	for _, c := range []struct {
		in             Input
		want           event
		locked, logged string
	}{
		{Input{"title": new("too long today"), "seats": new(1)}, event{Title: stored.Title, Seats: 1, Limit: new(4)}, "", `{"title":"too long today","seats":1}`},
		{Input{"title": (*string)(nil), "limit": new(4)}, stored, "", `{"limit":4}`},
		{Input{"limit": new(5)}, event{Title: stored.Title, Seats: 3, Limit: new(5)}, "limit", `{"limit":5}`},
		{Input{"limit": (*int)(nil)}, event{Title: stored.Title, Seats: 3}, "limit", `{"limit":null}`},
		{Input{"title": new("new ")}, event{Title: "new", Seats: 3, Limit: new(4)}, "title", `{"title":"new"}`},
	} {
		var check input.Check
		row := stored
		eventFields.Update(&check, c.in, &row)

		require.NoError(t, check.Err())
		assert.Equal(t, c.want, row)
		assert.Equal(t, c.locked, eventFields.FirstLocked(c.in, &stored, &row))
		logged, err := json.Marshal(eventFields.LogUpdate(c.in))
		require.NoError(t, err)
		assert.JSONEq(t, c.logged, string(logged))
	}
}

func TestAMistypedTagStopsTheProgram(t *testing.T) {
	assert.Panics(t, func() {
		Of[struct {
			Title string `field:"title,lokced"`
		}]()
	})
}
