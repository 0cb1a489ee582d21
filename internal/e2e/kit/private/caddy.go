package private

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// StartCaddy serves a Caddyfile's one site from dir, and returns its URL. It is on a free port of loopback and has no TLS,
// since Caddy would ask a public authority for the certificate.
func StartCaddy(dir, caddyfile, site string) (child *Child, url string, err error) {
	if _, err := exec.LookPath("caddy"); err != nil {
		return nil, "", fmt.Errorf("caddy is %w", ErrNotInstalled)
	}
	var port int
	err = onFreePort(&port, func() (err error) {
		url = "http://" + loopback(port)
		config := "{\nadmin off\nauto_https off\ndefault_bind 127.0.0.1\n}\n" + strings.Replace(caddyfile, site, url, 1)
		if err := os.WriteFile(filepath.Join(dir, "Caddyfile"), []byte(config), 0o600); err != nil {
			return err
		}
		command := exec.Command("caddy", "run")
		command.Env = []string{"HOME=" + dir}
		child, err = startServer(command, dir, "serving initial configuration")
		return err
	})
	return child, url, err
}
