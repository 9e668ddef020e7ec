package stream

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
	"time"

	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// A recording is a line with these words and the version, and then records. It has no
// index and no trailer, so whatever was written before a cut can be played.
const magic = "coolclock recording "

// recordHeader comes before each packed message.
type recordHeader struct {
	Length, Checksum uint32 // of the message
	At               time.Duration
	Step             int64
	Kind             Kind
}

var headerBytes = int64(binary.Size(recordHeader{}))

// mostRecords is more than a day's.
const mostRecords = 1 << 20

// Recorder writes a recording.
type Recorder struct {
	w       io.Writer
	packer  Packer
	records int
}

// NewRecorder writes the first line.
func NewRecorder(w io.Writer) (*Recorder, error) {
	_, err := fmt.Fprintln(w, magic+fmt.Sprint(Version))
	return &Recorder{w: w}, err
}

// Write adds a message of an [Encoder], so long after the start.
func (r *Recorder) Write(message []byte, at time.Duration, step int64) error {
	r.records++
	if r.records > mostRecords {
		return fmt.Errorf("it has reached the limit of %d frames", mostRecords)
	}
	packed := r.packer.Pack(message)
	header := recordHeader{uint32(len(packed)), crc32.ChecksumIEEE(packed), at, step, Kind(packed[0])}
	record, err := binary.Append(nil, binary.LittleEndian, header)
	if err == nil {
		_, err = r.w.Write(append(record, packed...))
	}
	return err
}

// record is where a message is in the file.
type record struct {
	recordHeader
	offset int64
	scene  *record // of a moment
}

func (r *record) read(file io.ReaderAt) ([]byte, error) {
	message := make([]byte, r.Length)
	if n, err := file.ReadAt(message, r.offset); n < len(message) {
		return nil, err
	}
	if crc32.ChecksumIEEE(message) != r.Checksum || Kind(message[0]) != r.Kind {
		return nil, fmt.Errorf("its checksum, at byte %d, is wrong", r.offset)
	}
	return message, nil
}

// index finds the moments, and how many bytes after them are no whole record.
func index(name string, file *io.SectionReader) (moments []record, spare int64, err error) {
	head := make([]byte, len(magic)+8)
	n, _ := file.ReadAt(head, 0) // a short one fails below
	line, _, _ := bytes.Cut(head[:n], []byte("\n"))
	switch version, _ := strings.CutPrefix(string(line), magic); version {
	case fmt.Sprint(Version):
	case fmt.Sprint(Version, "\r"):
		return nil, 0, badinput.Errorf("%s has had its line ends changed, which ruins a recording; copy it again as a binary file", name)
	default:
		return nil, 0, badinput.Errorf("%s is a recording of version %s, and this coolclock reads version %d; use a newer one",
			name, usertext.Quote(version), Version)
	}
	var scene *record
	var at time.Duration
	offset := int64(len(line)) + 1
	for range mostRecords {
		r := record{offset: offset + headerBytes, scene: scene}
		err := binary.Read(io.NewSectionReader(file, offset, headerBytes), binary.LittleEndian, &r.recordHeader)
		fits := within(int64(r.Length), 1, min(maxMessage, file.Size()-r.offset))
		follows := r.At >= at && (r.Kind == Scene || r.Kind == Moment && scene != nil)
		if err != nil || !fits || !follows {
			break
		}
		offset, at = r.offset+int64(r.Length), r.At
		if r.Kind == Scene {
			scene = new(r)
		} else {
			moments = append(moments, r)
		}
	}
	if len(moments) == 0 {
		return nil, 0, badinput.Errorf("%s ends before its first frame; record the run again", name)
	}
	return moments, file.Size() - offset, nil
}
