package trace

import (
	"regexp"
	"slices"
	"strings"
)

// The names by which the columns of a table are found, as plainName gives them.
var (
	// A position is one within a volume or a file, and an object's name stands alone.
	positionNames = strings.Fields("page pageid pageno pagenum pagenumber block blockid blockno blocknum blocknumber blkno " +
		"lbn lba sector offset address")
	objectNames = strings.Fields("key objid objectid object url id")

	// scopeName is the rest of a page's name, such as its volume. Two volumes each have a block 7.
	scopeName = regexp.MustCompile(`^(database|db|tablespace|tablesp|relation|rel|relfilenode|reltablespace|reldatabase|relfork|table|` +
		`fork|file|device|dev|disk|drive|volume|vol|lun|asu|partition|namespace|bucket)(id|no|num|number|name)?$`)
	hostNames = strings.Fields("host hostname hostid server")

	opNames = strings.Fields("op operation opcode optype rw iotype iswrite isread")
	// A column with one of these names tells reads from writes only if its values are words for them.
	vagueOpNames = strings.Fields("type action method command cmd mode access accesstype request requesttype reqtype rwbs direction")

	sizeNames  = strings.Fields("size length len bytes objsize iosize")
	countNames = strings.Fields("opcount repeat repeats")
	timeNames  = strings.Fields("time timestamp ts")
)

func isKeyName(field string) bool {
	return slices.Contains(positionNames, plainName(field)) || slices.Contains(objectNames, plainName(field))
}

func isKnownName(field string) bool {
	plain := plainName(field)
	return isKeyName(field) || scopeName.MatchString(plain) || slices.Contains(slices.Concat(opNames, sizeNames, countNames, timeNames), plain)
}

// namesColumnOf reports whether a row has a name by which the options choose a column. Such a row is the header.
func (o *Options) namesColumnOf(r row) bool {
	choices := append([]string{o.Op, o.Size, o.Count}, o.Key...)
	for _, where := range o.Where {
		name, _, _ := strings.Cut(where, "=")
		choices = append(choices, name)
	}
	return slices.ContainsFunc(choices, func(choice string) bool {
		isName := choice != "" && choice != none && !isNumber(trim([]byte(choice)))
		return isName && slices.ContainsFunc(r.fields, func(field string) bool { return plainName(field) == plainName(choice) })
	})
}
