package settings

import "slices"

// Limits that more than one reader enforces.
const (
	MaxBackends = 4096
	MaxSteps    = 1_000_000_000_000
)

// Values holds every setting. Each topic has a file with its fields, and with the rows
// of the table that say what they mean. To add a setting, add both there.
type Values struct {
	basicValues
	designValues
	textbookValues
	raceValues
	bgwriterValues
	ringValues
	writeValues
	workloadValues
	modelValues
	liveValues
}

// table is in the order in which settings are listed.
var table = slices.Concat(
	basicSettings,
	designSettings,
	textbookSettings,
	raceSettings,
	bgwriterSettings,
	ringSettings,
	writeSettings,
	workloadSettings,
	modelSettings,
	liveSettings,
)
