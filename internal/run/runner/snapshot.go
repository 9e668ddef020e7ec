package runner

import (
	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

// fitSnapshot fits the settings to the starting snapshot, if there is one.
func (s *Setup) fitSnapshot() error {
	if s.start == nil {
		return nil
	}
	v := &s.Settings
	v.Warmup.Default(0)
	if v.Buffers != s.start.Buffers {
		return badinput.Errorf("%s has %d buffers, not %d; a pool that starts from it has its size", s.start.Name, s.start.Buffers, v.Buffers)
	}
	for _, p := range s.policies {
		if p.Textbook != nil {
			return badinput.Errorf("a snapshot does not hold the state of policy %s; choose one of PostgreSQL's", p.Name)
		}
	}
	if s.Driver == Live && v.LivePages != settings.NoPages {
		return badinput.Errorf("a snapshot does not hold the pages' contents; set live.pages=none")
	}
	return nil
}

// restore fills a new pool from the starting snapshot, if there is one.
func (s *Setup) restore(pool *engine.Pool, w *watch) error {
	if s.start == nil {
		return nil
	}
	residents := s.start.Beside(pool.Config().Policy)
	if w != nil {
		for _, r := range residents {
			w.touch(r.Buffer)
		}
	}
	return pool.Restore(residents, 0)
}
