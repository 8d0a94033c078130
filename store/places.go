package store

import "slices"

// Places returns the files that the rows were read from, and the folders that
// their sessions began in, sorted.
func (s *Store) Places() ([]string, error) {
	firsts, err := s.selectRows("n IN (SELECT first FROM spans)")
	if err != nil {
		return nil, err
	}
	var places []string
	for batch := range slices.Chunk(firsts, 64) {
		rows, err := s.ReadRows(batch)
		if err != nil {
			return nil, err
		}
		for i := range rows {
			places = append(places, batch[i].Source, rows[i].Dir)
		}
	}
	slices.Sort(places)
	return slices.DeleteFunc(slices.Compact(places), func(place string) bool { return place == "" }), nil
}
