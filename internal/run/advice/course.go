package advice

import (
	"sort"
	"time"

	"github.com/coolclock/coolclock/internal/data/activity"
)

const mostPoints = 512

// course is how the server's counts grew over the watch, thinned to a bounded number of points.
type course struct {
	points  []point
	spacing time.Duration
}

type point struct {
	counted time.Duration
	activity.Counts
}

func (c *course) add(counted time.Duration, counts activity.Counts) {
	// The last point is always the latest reading. It stays only once it is far enough from the one before.
	if n := len(c.points); n > 1 && c.points[n-1].counted-c.points[n-2].counted < c.spacing {
		c.points = c.points[:n-1]
	}
	if len(c.points) == mostPoints {
		for i := range mostPoints / 2 {
			c.points[i] = c.points[2*i]
		}
		c.points = c.points[:mostPoints/2]
		c.spacing = counted / (mostPoints / 2)
	}
	c.points = append(c.points, point{counted, counts})
}

// thirds is the counts in each third of the watch.
func (c *course) thirds() (parts [3]activity.Counts) {
	whole := c.points[len(c.points)-1].counted
	var before activity.Counts
	for i := range parts {
		end := whole * time.Duration(i+1) / 3
		at := sort.Search(len(c.points), func(n int) bool { return c.points[n].counted >= end })
		parts[i] = c.points[at].Minus(before)
		before = c.points[at].Counts
	}
	return parts
}
