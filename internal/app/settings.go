package app

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/ovation/ovation/internal/feature/webhook"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

const (
	minVotingWindow     = time.Second
	maxVotingWindow     = 10 * 365 * 24 * time.Hour
	maxGuestsPerAddress = 10_000_000
	// ipv4InIPv6Bits is the length of the prefix ::ffff:0:0/96.
	ipv4InIPv6Bits = 96
)

// Settings are shared by all commands. Each is a flag and an environment variable; docs/settings.md lists them.
type Settings struct {
	Addr         string        `env:"OVATION_ADDR" default:"127.0.0.1:8080" help:"Where to listen."`
	DataDir      string        `env:"OVATION_DATA_DIR" default:"./ovation-data" help:"The folder for the embedded database and the generated secret."`
	RedisURL     string        `env:"OVATION_REDIS_URL" placeholder:"URL" help:"An external Redis. Set it together with the database."`
	DatabaseURL  string        `env:"OVATION_DATABASE_URL" placeholder:"URL" help:"An external PostgreSQL. Set it together with Redis."`
	VotingWindow time.Duration `env:"OVATION_VOTING_WINDOW" default:"7d" help:"How long a new article takes votes."`
	LogLevel     slog.Level    `env:"OVATION_LOG_LEVEL" default:"info" help:"debug, info, warn or error."`

	MetricsAddr      string        `env:"OVATION_METRICS_ADDR" placeholder:"HOST:PORT" help:"Where to serve Prometheus metrics. By default, nowhere."`
	AddressRetention time.Duration `env:"OVATION_ADDRESS_RETENTION" default:"90d" help:"How long a voter's address is kept after the vote."`

	TrustedProxies []string `env:"OVATION_TRUSTED_PROXIES" placeholder:"CIDR" help:"Proxies whose X-Forwarded-For is believed."`
	AllowedOrigins []string `env:"OVATION_ALLOWED_ORIGINS" placeholder:"ORIGIN" help:"Other origins whose pages may call the API and embed ballots."`

	WebhookURL    string   `env:"OVATION_WEBHOOK_URL" placeholder:"URL" group:"Webhook" help:"Where to send events. By default, nowhere."`
	WebhookSecret string   `env:"OVATION_WEBHOOK_SECRET" placeholder:"SECRET" group:"Webhook" help:"What signs them: whsec_ and 24 to 64 bytes in base64."`
	WebhookEvents []string `env:"OVATION_WEBHOOK_EVENTS" placeholder:"TYPE" group:"Webhook" help:"The types to send. By default, all."`

	JWTSecret     string `env:"OVATION_JWT_SECRET" placeholder:"SECRET" group:"Identity" help:"The HS256 secret, at least 32 bytes. Generated and kept if the stores are embedded."`
	JWKSURL       string `env:"OVATION_JWKS_URL" name:"jwks-url" placeholder:"URL" group:"Identity" help:"An identity provider's keys."`
	JWTIssuer     string `env:"OVATION_JWT_ISSUER" placeholder:"ISS" group:"Identity" help:"The issuer of the provider's tokens."`
	JWTAudience   string `env:"OVATION_JWT_AUDIENCE" placeholder:"AUD" group:"Identity" help:"The audience that the provider's tokens must have, or several with commas."`
	JWTRolesClaim string `env:"OVATION_JWT_ROLES_CLAIM" default:"roles" group:"Identity" help:"Where the provider's tokens have the roles."`
	JWTNameClaim  string `env:"OVATION_JWT_NAME_CLAIM" placeholder:"CLAIM" group:"Identity" help:"The claim to publish as a user's name. By default none is."`
	SignInURL     string `env:"OVATION_SIGN_IN_URL" placeholder:"URL" group:"Identity" help:"Your sign-in page, to which the pages send a visitor."`

	GuestsPerAddress int `env:"OVATION_GUESTS_PER_ADDRESS" default:"20000" group:"Identity" help:"How many guests one address may sign in at once. A hall shares one."`

	CaptchaProvider  string `env:"OVATION_CAPTCHA_PROVIDER" placeholder:"NAME" group:"Identity" help:"Ask guests for a CAPTCHA: turnstile, hcaptcha or recaptcha."`
	CaptchaSiteKey   string `env:"OVATION_CAPTCHA_SITE_KEY" placeholder:"KEY" group:"Identity" help:"The CAPTCHA's public key."`
	CaptchaSecret    string `env:"OVATION_CAPTCHA_SECRET" placeholder:"SECRET" group:"Identity" help:"The CAPTCHA's secret key."`
	CaptchaVerifyURL string `env:"OVATION_CAPTCHA_VERIFY_URL" placeholder:"URL" group:"Identity" help:"A siteverify address to call instead of the provider's own."`
}

// DefaultSettings returns the settings that apply when nothing is set.
func DefaultSettings() (settings Settings) {
	ignoreEnvironment := kong.PostBuild(func(parser *kong.Kong) error {
		for _, flag := range parser.Model.Flags {
			flag.Tag.Envs = nil
		}
		return nil
	})
	if err := kong.ApplyDefaults(&settings, ignoreEnvironment, withDurationsInDays); err != nil {
		panic(err)
	}
	return settings
}

func (s *Settings) embedded() bool { return s.DatabaseURL == "" }

// check finds what is wrong without opening anything.
func (s *Settings) check() error {
	if _, port, err := net.SplitHostPort(s.Addr); err != nil || port == "" {
		return errors.New("OVATION_ADDR must be a host and a port, like 127.0.0.1:8080, or :8080 for every interface")
	}
	if _, port, err := net.SplitHostPort(s.MetricsAddr); s.MetricsAddr != "" && (err != nil || port == "") {
		return errors.New("OVATION_METRICS_ADDR must be a host and a port, like 127.0.0.1:9464")
	}
	switch {
	case s.AddressRetention < time.Second:
		return errors.New("OVATION_ADDRESS_RETENTION must be at least 1s")
	case (s.RedisURL == "") != (s.DatabaseURL == ""):
		return errors.New("set both OVATION_REDIS_URL and OVATION_DATABASE_URL, or neither for the embedded stores")
	case s.GuestsPerAddress < 1 || s.GuestsPerAddress > maxGuestsPerAddress:
		return fmt.Errorf("OVATION_GUESTS_PER_ADDRESS must be from 1 to %d", maxGuestsPerAddress)
	case s.DataDir == "":
		return errors.New("OVATION_DATA_DIR must name a folder")
	case s.VotingWindow < minVotingWindow || s.VotingWindow > maxVotingWindow:
		return fmt.Errorf("OVATION_VOTING_WINDOW must be from %s to %.0fh", minVotingWindow, maxVotingWindow.Hours())
	case s.JWTSecret != "" && len(s.JWTSecret) < identity.MinSecretBytes:
		return fmt.Errorf("OVATION_JWT_SECRET must have at least %d bytes; make one with: openssl rand -hex 32", identity.MinSecretBytes)
	case s.JWTSecret != strings.TrimSpace(s.JWTSecret):
		return errors.New("OVATION_JWT_SECRET starts or ends with a space or a line end; remove it, here and wherever tokens are signed")
	}
	if page, err := url.Parse(s.SignInURL); s.SignInURL != "" &&
		(err != nil || page.Hostname() == "" || (page.Scheme != "http" && page.Scheme != "https")) {
		return errors.New("OVATION_SIGN_IN_URL must be a page's whole address, like https://example.com/sign-in")
	}
	if _, err := s.receiver(); err != nil {
		return err
	}
	_, err := s.trustedProxies()
	return err
}

func (s *Settings) receiver() (*webhook.Receiver, error) {
	return webhook.NewReceiver(s.WebhookURL, s.WebhookSecret, items(s.WebhookEvents))
}

func (s *Settings) stores() store.Config {
	return store.Config{DataDir: s.DataDir, RedisURL: s.RedisURL, DatabaseURL: s.DatabaseURL}
}

func (s *Settings) secret() ([]byte, error) {
	if s.JWTSecret != "" {
		return []byte(s.JWTSecret), nil
	}
	if !s.embedded() {
		return nil, errors.New("with external stores, set the same OVATION_JWT_SECRET on every server; make one with: openssl rand -hex 32")
	}
	secret, err := identity.LoadOrCreateSecret(s.DataDir)
	if err != nil {
		return nil, fmt.Errorf("cannot keep a secret in OVATION_DATA_DIR: %w", err)
	}
	return secret, nil
}

func (s *Settings) authority(log *slog.Logger) (*identity.Authority, error) {
	secret, err := s.secret()
	if err != nil {
		return nil, err
	}
	return identity.New(identity.Config{
		Secret:    secret,
		NameClaim: s.JWTNameClaim,
		Provider:  identity.ProviderConfig{URL: s.JWKSURL, Issuer: s.JWTIssuer, Audience: s.JWTAudience, RolesClaim: s.JWTRolesClaim},
		Captcha: identity.CaptchaConfig{
			Provider: strings.ToLower(s.CaptchaProvider), SiteKey: s.CaptchaSiteKey, Secret: s.CaptchaSecret, VerifyURL: s.CaptchaVerifyURL,
		},
		Log: log,
	})
}

func (s *Settings) trustedProxies() (networks []netip.Prefix, err error) {
	for _, text := range items(s.TrustedProxies) {
		network, err := netip.ParsePrefix(text)
		if address, notAddress := netip.ParseAddr(text); notAddress == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("OVATION_TRUSTED_PROXIES has %q, which is neither an address nor a range like 10.0.0.0/8", text)
		}
		// A peer's IPv4 address is compared in its plain form, which ::ffff:10.0.0.0/104 would never match.
		if network = network.Masked(); network.Addr().Is4In6() {
			network = netip.PrefixFrom(network.Addr().Unmap(), network.Bits()-ipv4InIPv6Bits)
		}
		networks = append(networks, network)
	}
	return networks, nil
}

// items lets spaces separate a list too, and drops empty items.
func items(list []string) []string { return strings.Fields(strings.Join(list, " ")) }
