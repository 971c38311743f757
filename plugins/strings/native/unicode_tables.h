// Unicode 14, exactly as CPython 3.11 has it. Each table is expanded at its first use; keep the
// reference outside loops. tools/generate_unicode_tables.py writes the definitions.
#pragma once

#include "unicode/casing.h"
#include "unicode/category.h"
#include "unicode/normalization.h"

namespace unicode_tables {

const ortx::unicode::Normalizer& normalizer();                             // unicodedata.normalize
const ortx::unicode::CaseMapper& upper();                                  // str.upper
const ortx::unicode::CaseMapper& lower();                                  // str.lower
const ortx::unicode::CaseMapper& fold();                                   // str.casefold
const ortx::unicode::CodePointMap<ortx::unicode::Category>& categories();  // unicodedata.category

}  // namespace unicode_tables
