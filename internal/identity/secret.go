package identity

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
)

// MinSecretBytes is the least that HS256 allows.
const MinSecretBytes = 32

const secretFile = "jwt-secret"

// LoadOrCreateSecret returns the secret in the data folder, and generates it the first time.
// Processes that race to generate it all get the same one.
func LoadOrCreateSecret(dataDir string) ([]byte, error) {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(dataDir, secretFile)
	lock := flock.New(path+".lock", flock.SetPermissions(0o600))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()

	secret, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		secret = []byte(rand.Text() + rand.Text())
		err = maybe.WriteFile(path, secret, 0o600) // It is atomic, so a power failure leaves no half-written secret.
	}
	if err != nil {
		return nil, err
	}
	if secret = bytes.TrimSpace(secret); len(secret) < MinSecretBytes {
		return nil, fmt.Errorf("%s holds fewer than %d bytes; delete it to have a new secret generated", path, MinSecretBytes)
	}
	return secret, nil
}
