package webhook

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/ovation/ovation/internal/feature/event"
)

const (
	minSecretBytes, maxSecretBytes = 24, 64
	// A reply is read only so that its connection can be used again.
	maxReplyBytes = 64 << 10
)

// Receiver is where the operator wants events sent.
type Receiver struct {
	address string
	signer  *standardwebhooks.Webhook
	types   []event.Type
	client  *http.Client
}

// NewReceiver checks the operator's settings, and returns nil if there are none. It sends nothing.
func NewReceiver(address, secret string, types []string) (*Receiver, error) {
	address, secret = strings.TrimSpace(address), strings.TrimSpace(secret)
	if address == "" && secret == "" && len(types) == 0 {
		return nil, nil
	}
	if parsed, err := url.Parse(address); err != nil || parsed.Hostname() == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return nil, errors.New("OVATION_WEBHOOK_URL must be your receiver's whole address, like https://example.com/ovation")
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	if err != nil || len(key) < minSecretBytes || len(key) > maxSecretBytes {
		return nil, fmt.Errorf("OVATION_WEBHOOK_SECRET must be %d to %d bytes in base64; make one with: echo whsec_$(openssl rand -base64 32)", minSecretBytes, maxSecretBytes)
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = maxSending
	r := &Receiver{address: address, client: &http.Client{
		Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	for _, name := range types {
		if r.types = append(r.types, event.Type(strings.ToUpper(name))); !slices.Contains(event.Types, r.types[len(r.types)-1]) {
			return nil, fmt.Errorf("OVATION_WEBHOOK_EVENTS has %q, which is not one of %v", name, event.Types)
		}
	}
	if r.types == nil {
		r.types = event.Types
	}
	r.signer, err = standardwebhooks.NewWebhookRaw(key)
	return r, err
}

// send makes one try. Its error is shown to the staff, so it has neither the address, which may hold a secret, nor any text of the reply, which may repeat it.
func (r *Receiver) send(ctx context.Context, id string, body []byte, within time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	now := time.Now()
	signature, signErr := r.signer.Sign(id, now, body)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.address, bytes.NewReader(body))
	if err := errors.Join(signErr, err); err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Ovation")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	reply, err := r.client.Do(request)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("no answer within %s", within)
	} else if err != nil {
		// The outer error names the address.
		return withoutReply(errors.Unwrap(err))
	}
	defer reply.Body.Close()
	_, _ = io.CopyN(io.Discard, reply.Body, maxReplyBytes)
	if reply.StatusCode/100 != 2 {
		return fmt.Errorf("HTTP %d", reply.StatusCode)
	}
	return nil
}

// withoutReply passes on a failure of the connection. The client's other errors quote the reply that it could not read.
func withoutReply(err error) error {
	_, network := errors.AsType[*net.OpError](err)
	_, certificate := errors.AsType[*tls.CertificateVerificationError](err)
	if network || certificate || errors.Is(err, io.EOF) || errors.Is(err, http.ErrSchemeMismatch) {
		return fmt.Errorf("%.200w", err)
	}
	return errors.New("no valid HTTP reply")
}
