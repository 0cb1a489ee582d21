// Ovation is a GraphQL server for votes, polls and coupons that counts each once and loses none.
package main

import (
	"os"

	"github.com/ovation/ovation/internal/app"
)

func main() { os.Exit(app.Main(os.Args[1:])) }
