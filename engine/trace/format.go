package trace

// Format is a kind of trace file. docs/traces.md describes each.
type Format string

// The formats.
const (
	Pages         Format = "pages"
	CSV           Format = "csv"
	Keys          Format = "keys"
	Reference     Format = "reference"
	OracleGeneral Format = "oracleGeneral"
	VSCSI         Format = "vscsi"
	ARC           Format = "arc"
	LIRS          Format = "lirs"
	Cache2k       Format = "cache2k"
	Keys32LE      Format = "u32le"
	Keys64BE      Format = "u64be"
	Keys64LE      Format = "u64le"
	WALDump       Format = "waldump"
	Perf          Format = "perf"
)

// Formats lists them.
func Formats() []Format {
	return []Format{Pages, CSV, Keys, Reference, OracleGeneral, VSCSI, ARC, LIRS, Cache2k, Keys32LE, Keys64BE, Keys64LE, WALDump, Perf}
}

var summaries = map[Format]string{
	Pages:         "a table of PostgreSQL's pages",
	CSV:           "a table",
	Keys:          "one key on each line",
	Reference:     "a reference string",
	OracleGeneral: "oracleGeneral records",
	VSCSI:         "vscsi records",
	ARC:           "an ARC trace",
	LIRS:          "a LIRS trace",
	Cache2k:       "cache2k's 32-bit keys",
	Keys32LE:      "little-endian 32-bit keys",
	Keys64BE:      "big-endian 64-bit keys",
	Keys64LE:      "little-endian 64-bit keys",
	WALDump:       "pg_waldump's output, which has writes only",
	Perf:          "perf's record of PostgreSQL's probe",
}

// Summary names the format in a few words.
func (f Format) Summary() string { return summaries[f] }

// HasRelations reports whether its pages are blocks of numbered [Relations]. Otherwise a page is a 64-bit key.
func (f Format) HasRelations() bool { return f == Pages || f == WALDump || f == Perf }

func (f Format) isBinary() bool { return f == OracleGeneral || f == VSCSI || binaryKeys[f].bytes > 0 }

// hasLengths reports whether its requests can be cut into pages.
func (f Format) hasLengths() bool { return f == CSV || f == VSCSI || f == ARC || f == OracleGeneral }
