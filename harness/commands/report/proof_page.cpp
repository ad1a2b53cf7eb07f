#include "commands/report/proof_page.hpp"

#include "base/view/html_page.hpp"
#include "commands/report/proof_words.hpp"

namespace cuconform::report {

void add_proof(const Element& main, const model::Proof& proof)
{
    const Element section = add_section(main, "proof", "Proof");
    const Element answer = section.add(is_clean(proof) ? "div.answer.clean" : "div.answer");
    answer.add("p").add("strong", headline(proof));
    for (const std::string& figure : figures_of(proof)) {
        answer.add("p", figure);
    }
    for (const ProofTable& table : tables_of(proof)) {
        const Element fold = section.add("details.evidence");
        if (!table.is_detail) {
            fold.set("open", "");
        }
        fold.add("summary", table.title);
        const Element body = add_table(fold, table.columns);
        for (const std::vector<std::string>& cells : table.rows) {
            const Element row = body.add("tr");
            row.add("td").add("code", cells.front());
            for (const std::string& cell : std::span{cells}.subspan(1)) {
                row.add("td", cell);
            }
        }
    }
}

std::string proof_page(const model::Proof& proof)
{
    Page page{title_of(proof.environment)};
    add_proof(page.main(), proof);
    return page.finish();
}

} // namespace cuconform::report
