package number

import "testing"

func TestNumbersAsText(t *testing.T) {
	for _, c := range [][2]string{
		{Count(999), "999"}, {Count(1234567), "1,234,567"}, {Count(-123456), "-123,456"},
		{Counted(1, "miss"), "1 miss"}, {Counted(2000, "miss"), "2,000 misses"}, {Counted(0, "hit"), "0 hits"},
		{Brief(0.01234), "0.012"}, {Brief(2.345), "2.35"}, {Brief(99.96), "100"}, {Brief(12345.6), "12,346"},
		{Share(1, 3), "33.3%"}, {Share(1, 0), "0.0%"},
		{Size(1), "8 kB"}, {Size(16384), "128 MB"}, {Size(1 << 17), "1 GB"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestTheMedianOfAnEvenNumberOfValuesIsBetweenTwo(t *testing.T) {
	if got := SpreadOf([]float64{9, 1, 4, 2}); got != (Spread{Median: 3, Least: 1, Most: 9}) || SpreadOf(nil) != (Spread{}) {
		t.Errorf("the spread is %+v", got)
	}
}
