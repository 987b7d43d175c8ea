// node extract.js PAGE.md OUTPUT_STEM [GIVEN.hpp]
//
// Writes the C++ blocks of a page to STEM.cpp, after the header that declares what they take for
// granted. Declarations stay at namespace scope, and each block's statements become a function. A
// console block that pipes printf into a program gives STEM.in and STEM.out, and a mod gives
// STEM.mod.cpp.
import { readFileSync, writeFileSync } from "node:fs";

const [page, stem, given] = process.argv.slice(2);
const text = readFileSync(page, "utf8");

const keyword =
  /^(#|(struct|class|enum|template|using|namespace|inline|constexpr|static_assert)\b)/;
const macroOrFunction = /^(WEFT_|(void|int|bool|float) \w+\(.*\{$)/;

let source = given ? `#include "${given}"\n` : "";
for (const block of text.matchAll(/^```cpp\n(.*?)^```$/gms)) {
  if (block[1].includes("<weft/guest.hpp>")) {
    writeFileSync(`${stem}.mod.cpp`, block[1]);
    continue;
  }
  const fence = text.slice(0, block.index).split("\n").length;
  const parts = { declarations: "", statements: "" };
  let part = "declarations";
  block[1].split("\n").forEach((line, index) => {
    if (/^[^\s}/]/.test(line)) {
      part = keyword.test(line) || macroOrFunction.test(line) ? "declarations" : "statements";
    }
    parts[part] += `#line ${fence + index + 1} "${page}"\n${line}\n`;
  });
  source += parts.declarations;
  if (parts.statements) source += `void block_at_${fence}() {\n${parts.statements}}\n`;
}
writeFileSync(`${stem}.cpp`, source);

const [, input = "", output = ""] = text.match(/^\$ printf '(.*?)' \| \S+\n(.*?)^```$/ms) ?? [];
writeFileSync(`${stem}.in`, input.replaceAll("\\n", "\n"));
writeFileSync(`${stem}.out`, output);
