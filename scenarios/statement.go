package scenarios

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/spec/tomlfile"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// What a statement has if it does not say.
const (
	defaultRangeRows   = 100
	defaultGaussian    = 4
	defaultExponential = 5
	defaultHotRows     = 0.1
	defaultHotShare    = 0.9
)

// distributionKeys gives the keys of a statement that belong to only some distributions.
var distributionKeys = map[string][]workload.Distribution{
	"exponent":   {workload.ZipfKeys, workload.LatestKeys},
	"parameter":  {workload.GaussianKeys, workload.ExponentialKeys},
	"hot_rows":   {workload.HotSetKeys},
	"hot_share":  {workload.HotSetKeys},
	"move_every": {workload.HotSetKeys},
	"permute":    {workload.UniformKeys, workload.ZipfKeys, workload.GaussianKeys, workload.ExponentialKeys, workload.HotSetKeys},
}

// readStatement adds a statement to a transaction. It also takes the keys of any more readers.
func (s *Scenario) readStatement(v *tomlfile.Value, t *transaction, more ...tomlfile.Reader) error {
	if !v.IsMap {
		return v.Errorf(`a statement is a table, and not SQL; write [[group.statement]], and under it relation = "orders" and does = "read"`)
	}
	s.statements++
	if s.statements > maxStatements {
		return v.Errorf("a scenario may have %d statements; leave out the rarest, or repeat one with times", maxStatements)
	}
	q := workload.Query{Keys: workload.Keys{Distribution: workload.UniformKeys}}
	if err := readPart(v, append(queryReaders(&q), more...)); err != nil {
		return err
	}
	if err := cmp.Or(s.checkTarget(v, &q), checkFit(v, &q), checkSameKeys(v, &q, t)); err != nil {
		return err
	}
	fillDefaults(v, &q)
	t.Queries = append(t.Queries, q)
	return nil
}

func queryReaders(q *workload.Query) tomlfile.Readers {
	k := &q.Keys
	return tomlfile.Readers{
		referenceReader("relation", &q.Table),
		choiceReader("does", "kind of statement", &q.Does, workload.Verbs()),
		referenceReader("index", &q.Index),
		countReader("rows", &q.Rows),
		countReader("times", &q.Times),
		choiceReader("keys", "distribution of keys", &k.Distribution, workload.Distributions()),
		positiveReader("exponent", &k.Exponent, workload.MaxZipfExponent),
		tomlfile.Scalar("parameter", func(text string) (err error) {
			k.Parameter, err = settings.ParseNumber("parameter", text, workload.MinExponentialParameter, workload.MaxParameter)
			return err
		}),
		shareReader("hot_rows", &k.HotRows),
		shareReader("hot_share", &k.HotShare),
		integerReader("move_every", &k.MoveEvery, 0, settings.MaxSteps),
		booleanReader("permute", &k.Permute),
	}
}

// checkTarget checks that a statement says what it does, and that its relation and index exist.
func (s *Scenario) checkTarget(v *tomlfile.Value, q *workload.Query) error {
	var tables, indexes []string
	for _, t := range s.tables {
		tables = append(tables, t.Name)
		for _, index := range t.Indexes {
			if index.Name == q.Table {
				return v.Field("relation").Errorf("%s is an index; write relation = %q and index = %[1]q", usertext.Printable(q.Table), t.Name)
			}
			if t.Name == q.Table {
				indexes = append(indexes, index.Name)
			}
		}
	}
	index := v.Field("index")
	switch {
	case len(tables) == 0:
		return v.Errorf("a statement needs a relation, and the scenario declares none; add a [[relation]] with a name and pages")
	case v.Field("relation") == nil:
		return v.Errorf("this statement names no relation; add a line such as relation = %q", tables[0])
	case !slices.Contains(tables, q.Table):
		return v.Field("relation").Errorf("no relation is named %s; declare it with [[relation]], or use one that is declared, such as %q",
			usertext.Quote(q.Table), cmp.Or(badinput.Nearest(q.Table, tables), tables[0]))
	case q.Does == "":
		return v.Errorf(`this statement does not say what it does; add does = "read", or one of %s`, quotedList(workload.Verbs()[1:]))
	case index == nil:
		return nil
	case len(indexes) == 0:
		return index.Errorf("relation %s has no index; declare one with [[relation.index]], or remove this line", usertext.Quote(q.Table))
	}
	return index.Blame(badinput.OneOf("index", q.Index, indexes))
}

// checkFit refuses a key that would have no effect on its statement.
func checkFit(v *tomlfile.Value, q *workload.Query) error {
	for _, field := range v.Items {
		takers, isOfSome := distributionKeys[field.Key]
		switch {
		case (isOfSome || field.Key == "index") && !q.Does.HasKeys():
			return field.Errorf("does = %q chooses no row, so %s would have no effect; remove it", q.Does, field.Key)
		case field.Key == "keys" && !q.Does.HasKeys() && q.Keys.Distribution != workload.UniformKeys:
			return field.Errorf("does = %q chooses no row, so keys would have no effect; remove it", q.Does)
		case field.Key == "rows" && q.Does != workload.Ranges:
			return field.Errorf(`rows is the length of a range; write does = "range", or repeat this statement with times`)
		case isOfSome && !slices.Contains(takers, q.Keys.Distribution):
			return field.Errorf("%s has no effect on %s keys; remove it, or set keys to %s", field.Key, q.Keys.Distribution, quotedList(takers))
		case field.Key == "hot_rows" && q.Keys.HotRows == 0:
			return field.Errorf(`the hot set would be empty; use a share above 0, such as "10%%"`)
		case field.Key == "parameter" && q.Keys.Distribution == workload.GaussianKeys && q.Keys.Parameter < workload.MinGaussianParameter:
			return field.Errorf("the parameter of gaussian keys is the standard deviations from the middle key to the last; use %d to %d",
				workload.MinGaussianParameter, workload.MaxParameter)
		}
	}
	return nil
}

func checkSameKeys(v *tomlfile.Value, q *workload.Query, t *transaction) error {
	hasRow := func(earlier workload.Query) bool { return earlier.Does.HasKeys() || earlier.Does == workload.Inserts }
	if q.Keys.Distribution == workload.SameKeys && !slices.ContainsFunc(t.Queries, hasRow) {
		return v.Field("keys").Errorf(`keys = "same" takes the row of an earlier statement in its transaction, and there is none; ` +
			"put both under one [[group.transaction]], or choose other keys")
	}
	return nil
}

func fillDefaults(v *tomlfile.Value, q *workload.Query) {
	if q.Does == workload.Ranges {
		q.Rows = cmp.Or(q.Rows, workload.Count{Least: defaultRangeRows, Most: defaultRangeRows})
	}
	switch k := &q.Keys; k.Distribution {
	case workload.GaussianKeys:
		k.Parameter = cmp.Or(k.Parameter, defaultGaussian)
	case workload.ExponentialKeys:
		k.Parameter = cmp.Or(k.Parameter, defaultExponential)
	case workload.HotSetKeys:
		k.HotRows = cmp.Or(k.HotRows, defaultHotRows)
		if v.Field("hot_share") == nil {
			k.HotShare = defaultHotShare
		}
	default:
	}
}

func quotedList[S ~string](names []S) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(string(name))
	}
	return strings.Join(quoted, " or ")
}

func referenceReader(key string, into *string) tomlfile.Reader {
	return tomlfile.Scalar(key, func(text string) error {
		*into = plainName(text)
		return nil
	})
}

func choiceReader[S ~string](key, what string, into *S, choices []S) tomlfile.Reader {
	return tomlfile.Scalar(key, func(text string) error {
		*into = S(strings.ToLower(strings.TrimSpace(text)))
		return badinput.OneOf(what, *into, choices)
	})
}

// shareReader reads 0.1 or "10%".
func shareReader(key string, into *float64) tomlfile.Reader {
	return tomlfile.Scalar(key, func(text string) error {
		whole := 1.0
		digits, isPercent := strings.CutSuffix(strings.TrimSpace(text), "%")
		if isPercent {
			whole = 100
		}
		part, err := settings.ParseNumber(key, digits, 0, whole)
		if err != nil {
			return fmt.Errorf(`%s cannot be %s; use a share from 0 to 1, or one such as "10%%"`, key, usertext.Quote(text))
		}
		*into = part / whole
		return nil
	})
}

// countReader reads 10 or [5, 15].
func countReader(key string, into *workload.Count) tomlfile.Reader {
	return tomlfile.Reader{Key: key, Read: func(v *tomlfile.Value) error {
		texts, err := v.Scalars()
		if err != nil || len(texts) < 1 || len(texts) > 2 {
			return v.Errorf("%s is a number, or the least and the most; write %[1]s = 10 or %[1]s = [5, 15]", key)
		}
		if into.Least, err = settings.ParseInteger(key, texts[0], 1, workload.MaxCount); err != nil {
			return v.Blame(err)
		}
		into.Most, err = settings.ParseInteger("the second number of "+key, texts[len(texts)-1], into.Least, workload.MaxCount)
		return v.Blame(err)
	}}
}

func writeQuery(out *bytes.Buffer, q *workload.Query) {
	writeKey(out, "relation", q.Table)
	writeKey(out, "does", q.Does)
	if q.Index != "" {
		writeKey(out, "index", q.Index)
	}
	writeCount(out, "rows", q.Rows)
	writeCount(out, "times", q.Times)
	if q.Does.HasKeys() {
		writeKeys(out, &q.Keys)
	}
}

func writeKeys(out *bytes.Buffer, k *workload.Keys) {
	writeKey(out, "keys", k.Distribution)
	if k.Exponent != 0 {
		writeNumber(out, "exponent", k.Exponent)
	}
	if k.Parameter != 0 {
		writeNumber(out, "parameter", k.Parameter)
	}
	if k.Distribution == workload.HotSetKeys {
		writeNumber(out, "hot_rows", k.HotRows)
		writeNumber(out, "hot_share", k.HotShare)
	}
	if k.MoveEvery != 0 {
		writeKey(out, "move_every", k.MoveEvery)
	}
	if k.Permute != nil {
		writeKey(out, "permute", *k.Permute)
	}
}

func writeCount(out *bytes.Buffer, key string, c workload.Count) {
	switch {
	case c.Least != c.Most:
		writeKey(out, key, []int64{c.Least, c.Most})
	case c.Least != 0:
		writeKey(out, key, c.Least)
	}
}

// writeNumber writes the shortest text that reads back as the same number.
func writeNumber(out *bytes.Buffer, key string, value float64) {
	fmt.Fprintf(out, "%s = %s\n", key, strconv.FormatFloat(value, 'g', -1, 64))
}
