package sweep

import (
	"context"
	"time"
)

// RunPromptly is Run, but returns soon after the context ends, even if a run is in a step that cannot
// be cut short, such as taking gigabytes from the system. Done is then final, and the process should end.
func (j *Job) RunPromptly(ctx context.Context) error {
	const patience = 500 * time.Millisecond
	ended := make(chan error, 1)
	go func() { ended <- j.Run(ctx) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		return err
	case <-time.After(patience):
		j.mu.Lock() // It is never unlocked, so that a run which is left behind cannot change Done.
		return context.Cause(ctx)
	}
}
