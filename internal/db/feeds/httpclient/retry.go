package httpclient

import (
	"context"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"time"
)

const maxRetries = 3

// retryPolicy decides for one request, and counts down how long it may still wait.
type retryPolicy struct {
	patience          time.Duration
	stopWhenThrottled bool
}

func (p *retryPolicy) shouldRetry(ctx context.Context, reply *http.Response, err error) (bool, error) {
	if ctx.Err() != nil {
		return false, nil
	}
	if err != nil {
		return mayPass(err), nil
	}
	wait, told := RetryAfter(reply.Header)
	if deadline, ok := ctx.Deadline(); wait > p.patience || ok && wait > time.Until(deadline) {
		return false, nil
	}
	p.patience -= wait
	switch status := reply.StatusCode; status {
	case http.StatusForbidden:
		return told, nil // GitHub's secondary rate limit
	case http.StatusTooManyRequests:
		return told || !p.stopWhenThrottled && reply.Header.Get("X-Ratelimit-Remaining") != "0", nil
	default:
		return status == http.StatusRequestTimeout || status >= http.StatusInternalServerError, nil
	}
}

// mayPass reports whether a network error is worth another try. A dead network
// must cost seconds, so a timeout or a host that cannot be reached is final.
func mayPass(err error) bool {
	var (
		network     net.Error
		operation   *net.OpError
		certificate *tls.CertificateVerificationError
		refusal     proxyRefusal
	)
	switch {
	case errors.As(err, &network) && network.Timeout(), errors.As(err, &certificate), errors.Is(err, errRedirect):
		return false
	case errors.As(err, &refusal):
		return refusal >= http.StatusInternalServerError
	case errors.As(err, &operation):
		return operation.Op != "dial" && operation.Op != "proxyconnect"
	}
	return true
}

func backoff(first, _ time.Duration, attempt int, reply *http.Response) time.Duration {
	if reply != nil {
		if wait, told := RetryAfter(reply.Header); told {
			return wait
		}
	}
	wait := first << attempt
	return wait + rand.N(wait/4+1)
}

// RetryAfter returns how long a reply asks the client to wait, if it does.
func RetryAfter(header http.Header) (time.Duration, bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(time.Until(at), 0), true
	}
	return 0, false
}
