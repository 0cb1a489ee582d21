package app

import (
	"context"

	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/feature/ban"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/coupon"
	"github.com/ovation/ovation/internal/feature/erasure"
	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/feature/pass"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/feature/show"
	"github.com/ovation/ovation/internal/feature/site"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/feature/webhook"
	"github.com/ovation/ovation/internal/ledger"
)

// features are started, verified and exported in this order. One that needs another comes after it.
var features = []feature.Feature{
	ban.Feature,
	pass.Feature,
	roll.Feature,
	poll.Feature,
	board.Feature,
	article.Feature,
	show.Feature,
	site.Feature,
	vote.Feature,
	coupon.Feature,
	event.Feature,
	erasure.Feature,
}

func (s *Server) startFeatures(ctx context.Context, settings *Settings) error {
	installation, err := ledger.Join(ctx, s.Stores.SQL, s.Stores.Redis, s.log)
	if err != nil {
		return err
	}
	installation.OnOutdated = s.retire
	s.host = &feature.Host{
		Installation: installation, VotingWindow: settings.VotingWindow, AddressRetention: settings.AddressRetention,
		SignInURL: settings.SignInURL, Background: s.background, Authority: s.Authority,
	}
	// A new webhook begins after the newest event. So it comes first, or it would miss those that the features make as they start.
	receiver, _ := settings.receiver() // The settings have been checked.
	sender, err := webhook.Start(ctx, s.host, receiver)
	if err != nil {
		return err
	}
	s.host.Services = append(s.host.Services, sender)
	for _, listed := range features {
		if listed.Start == nil {
			continue
		}
		service, err := listed.Start(ctx, s.host)
		if err != nil {
			return err
		}
		s.host.Services = append(s.host.Services, service)
	}
	s.Authority.Revocations = feature.Find[*ban.Service](s.host).Revocations()
	return nil
}
