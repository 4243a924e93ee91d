package cli

import (
	"io"
	"math"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A meter follows one study. It draws a bar on a terminal, and gives the throughput at the end.
type meter struct {
	stderr io.Writer
	bar    *progressbar.ProgressBar
	start  time.Time
	done   uint64
}

func (m *meter) update(done, total uint64) {
	if m.start.IsZero() {
		m.start = time.Now()
		if file, ok := m.stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) && total > 0 {
			m.bar = progressbar.NewOptions64(int64(min(total, math.MaxInt64)),
				progressbar.OptionSetWriter(file),
				progressbar.OptionSetWidth(20),
				progressbar.OptionShowCount(),
				progressbar.OptionShowIts(),
				progressbar.OptionSetItsString("seeds"),
				progressbar.OptionSetPredictTime(true),
				progressbar.OptionClearOnFinish())
		}
	}
	m.done = done
	if m.bar != nil {
		_ = m.bar.Set64(int64(done)) // A bar that cannot be drawn is no reason to stop.
	}
}

// finish removes the bar, and gives the throughput if the study was completed.
func (m *meter) finish(completed bool) {
	if m.bar != nil {
		_ = m.bar.Clear()
	}
	switch seconds := time.Since(m.start).Seconds(); {
	case completed && m.done == 0:
		note(m.stderr, "computed 0 seeds: the run folder has them all")
	case completed:
		note(m.stderr, "computed %d seeds in %.2f s, %.1f seeds/s", m.done, seconds, float64(m.done)/seconds)
	}
}
