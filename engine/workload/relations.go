package workload

import "github.com/coolclock/coolclock/engine"

// Relations lists the tables and indexes that the plan may ask for, each table before its indexes.
// It leaves out the tables that [Rescan] and [Temporary] give each backend.
func (p Plan) Relations() (all []Relation) {
	if p.Schema != nil {
		all = append(all, p.Schema.relations...)
	}
	if !p.UsesPgbench() || p.Data.accounts == 0 {
		return all
	}
	pages := append(p.Data.Extents(), 0, 0) // History and Loaded start empty.
	for number := Accounts; number <= Loaded; number++ {
		r := Relation{Number: number, Name: pgbenchNames[number], Kind: engine.Heap, Table: number, Pages: pages[number]}
		if number == AccountsIndex {
			r.Kind, r.Table = engine.Index, Accounts
		}
		all = append(all, r)
	}
	return all
}

// Relation finds one of the schema's tables or indexes. A nil schema has none.
func (s *Schema) Relation(number engine.Relation) (Relation, bool) {
	if s == nil || number < firstDeclared || number-firstDeclared >= engine.Relation(len(s.relations)) {
		return Relation{}, false
	}
	return s.relations[number-firstDeclared], true
}

// Extents gives the length in pages of each relation at the start of a run, by its number.
func (p Plan) Extents() (pages []int64) {
	for _, r := range p.Relations() {
		for len(pages) <= int(r.Number) {
			pages = append(pages, 0)
		}
		pages[r.Number] = r.Pages
	}
	return pages
}

// Pages is the size of the data at the start of a run. Of pgbench's, it counts the accounts and their index.
func (p Plan) Pages() (total int64) {
	for _, r := range p.Relations() {
		if r.Table == Accounts || r.Number >= firstDeclared {
			total += r.Pages
		}
	}
	return total
}
