package prose

// Restates compares a candidate with a statement, both made from source. It finds
// the clauses of source that the statement came from, and counts the candidate's
// terms that those have, and the ones that the other clauses have.
func Restates(candidate, statement, source string) (same, other int) {
	stated := Parse(statement).Terms()
	var clauses []Terms
	most := 0
	for _, sentence := range Sentences(source) {
		for _, clause := range Parse(sentence).Clauses() {
			clauses = append(clauses, TermsOf(clause))
			most = max(most, stated.Shared(clauses[len(clauses)-1]))
		}
	}
	own, others := stated, Terms{}
	for _, clause := range clauses {
		if shared := clause.Shared(stated); shared > 0 && (shared == most || 4*shared >= 3*len(clause)) {
			own = own.With(clause)
		} else {
			others = others.With(clause)
		}
	}
	terms := Parse(candidate).Terms()
	return terms.Shared(own), terms.Shared(others)
}
