package main

import (
	"crypto/rand"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/google/uuid"
)

var (
	secret = rand.Text() + rand.Text()

	adminToken, checkoutToken, observerToken = sign("admin", "admin"), sign("checkout", "checkout"), sign("observer", "observer")
)

// signed has the users' tokens, which serve again on each new poll or coupon.
var signed struct {
	sync.Mutex
	tokens []string
}

// users returns the tokens of so many users, the same ones each time. Signing takes time, so call it before the clock starts.
func users(count int) []string {
	signed.Lock()
	defer signed.Unlock()
	signed.tokens = append(signed.tokens, newcomers(count-len(signed.tokens))...)
	return signed.tokens[:count]
}

// newcomer signs a token for a user whom no server has seen. The id is random and 36 characters long.
func newcomer(int) string { return sign(uuid.NewString()) }

// newcomers are users whom the server has never seen, so that anything which it keeps for a user shows as growth.
func newcomers(count int) (tokens []string) {
	for number := range count {
		tokens = append(tokens, newcomer(number))
	}
	return tokens
}

func sign(user string, roles ...string) string {
	claims := jwt.MapClaims{"sub": user, "exp": time.Now().Add(24 * time.Hour).Unix()}
	if roles != nil {
		claims["roles"] = roles
	}
	return must(jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(secret)))
}
