package intervention

import (
	"slices"
	"strings"
	"testing"
)

func TestAListIsPutInOrderAndCounted(t *testing.T) {
	texts := []string{"1:stall", "2:pin:1/7", "3:pin:1/8", "4:unpin:1/7", "5:backends:3", "6:scan", "7:resume"}
	backwards := slices.Clone(texts)
	slices.Reverse(backwards)
	list, err := ParseAll(backwards)
	if err != nil || !slices.Equal(Texts(list), texts) {
		t.Fatalf("%q, %v", Texts(list), err)
	}
	if Backends(list) != 4 || Accesses(list) != 2 || MostPins(list) != 2 || len(Pins(list)) != 1 {
		t.Errorf("%d backends, %d accesses, at most %d pins, and then %v", Backends(list), Accesses(list), MostPins(list), Pins(list))
	}
	if Stalled(list) || !Stalled(Until(list, 6)) {
		t.Error("the stall does not last from step 1 to step 7")
	}
}

func TestAWrongInterventionIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"scan":                           "the step",
		"1:scan:2":                       "takes nothing after it",
		"1:backends:9223372036854775807": "the count",
		"1:pin:1":                        "the block",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
