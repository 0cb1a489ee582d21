package identity

import "github.com/golang-jwt/jwt/v5"

// isAnonymous reports whether a token is for someone who has not signed up. Some providers give one to anybody
// who asks, signed like a user's. HS256 tokens are checked too, since Supabase can sign with a shared secret.
func isAnonymous(claims jwt.MapClaims) bool {
	firebase, _ := claims["firebase"].(map[string]any)
	nhost, _ := claims["https://hasura.io/jwt/claims"].(map[string]any)
	return isTrue(claims["is_anonymous"]) || // Supabase
		isTrue(claims["isAnonymous"]) || // Better Auth
		isTrue(nhost["x-hasura-user-is-anonymous"]) ||
		firebase["sign_in_provider"] == "anonymous" ||
		claimHas(claims["amr"], "unauthenticated") // Cognito's identity pools
}

func isTrue(claim any) bool { return claim == true || claim == "true" }
