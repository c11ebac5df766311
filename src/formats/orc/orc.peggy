// Orc 2.1. Every token takes the space after it. Types are parsed and dropped.
{
  const { number, decoded, SIGNAL } = options;
  const DEEPEST = 300;
  let depth = 0;
  const here = () => { const { line, column } = location().start; return { line, column }; };
  const constant = (value) => ({ kind: "constant", value, at: here() });
  const apply = (target, ...args) => ({ kind: "call", target, args, at: target.at });
  const operator = (name) => ({ kind: "variable", name, at: here() });
  const leftwards = (first, rest) => rest.reduce((left, [op, right]) => apply(op, left, right), first);
  const chain = (kind, first, links) => (links.length === 0 ? first : { kind, first, links });
}

Start = _ @(&{ return options.declarations; } @Declaration* / !{ return options.declarations; } @Expression)

Expression = first:Pruning links:OtherwiseLink* (("::" / ":!:") _ Type)? { return chain("otherwise", first, links); }
OtherwiseLink = ";" _ expression:Pruning { return { expression, at: here() }; }
Pruning = first:Parallel links:PruningLink* { return chain("prune", first, links); }
PruningLink = "<" ![:=] _ pattern:Pattern? "<" _ expression:Parallel { return { pattern, expression, at: here() }; }
Parallel = items:Sequence|1.., "|" _| { return items.length === 1 ? items[0] : { kind: "parallel", items }; }
Sequence = first:Assignment links:SequenceLink* { return chain("sequence", first, links); }
SequenceLink = ">" !"=" _ pattern:Pattern? ">" _ expression:Assignment { return { pattern, expression, at: here() }; }

Assignment = first:Logical rest:(Assign Logical)|0..1| { return leftwards(first, rest); }
Logical = first:Relation rest:(Connective Relation)* { return leftwards(first, rest); }
Relation = first:Cons rest:(Comparison Cons)|0..1| { return leftwards(first, rest); }
Cons = first:Sum rest:(Colon Cons)|0..1| { return leftwards(first, rest); }
Sum = first:Product rest:(Plus Product)* { return leftwards(first, rest); }
Product = first:Power rest:(Times Power)* { return leftwards(first, rest); }
Power = first:Unary rest:(Raise Power)|0..1| { return leftwards(first, rest); }

Assign "an operator" = op:":=" _ { return operator(op); }
Connective "an operator" = op:("||" / "&&") _ { return operator(op); }
Comparison "an operator" = op:("<:" / ":>" / "<=" / ">=" / "=" / "/=") _ { return operator(op); }
Colon "an operator" = op:":" ![:>=!] _ { return operator(op); }
Plus "an operator" = op:[+-] _ { return operator(op); }
Times "an operator" = op:$("*" !"*" / "/" !"=" / "%") _ { return operator(op); }
Raise "an operator" = op:"**" _ { return operator(op); }
Prefix = op:[~-] _ { return operator(op === "-" ? "0-" : op); }

Unary = Opening Deeper operand:Operand? &{ depth--; return operand; } { return operand; }
Deeper = "" { if (++depth > DEEPEST) error(`Brackets, conditionals and functions can be nested at most ${DEEPEST} deep.`); }
Operand
  = Negative
  / op:Prefix operand:Postfix { return apply(op, operand); }
  / Postfix
  / "if" End condition:Expression "then" End yes:Expression "else" End no:Expression
    { return { kind: "if", condition, yes, no, at: here() }; }
  / "lambda" End clause:Clause { return { kind: "lambda", clause: { ...clause, name: "lambda" } }; }
  / declarations:Declaration+ body:Expression { return { kind: "declare", declarations, body }; }
Opening "an expression" = &([-~(["0-9] / "{." / !(("then" / "else" / "as") End) Letter) / &{ return false; } .

Postfix = first:Primary rest:Suffix* {
  const at = rest.length > 0 && here();
  return rest.reduce((target, suffix) => suffix(target, at), first);
}
Suffix
  = "." !"}" _ name:Name { return (target, at) => ({ kind: "field", target, name, at }); }
  / "?" _ { return (target, at) => apply({ kind: "variable", name: "?", at }, target); }
  / Types? "(" _ args:Expressions ")" _ { return (target, at) => ({ kind: "call", target, args, at }); }
Expressions = Expression|.., "," _|
Primary
  = Literal
  / Variable
  / "stop" End { return { kind: "stop" }; }
  / "[" _ items:Expressions "]" _ { return { kind: "list", items, at: here() }; }
  / "{." _ entries:(@Name "=" _ @Expression)|.., "," _| ".}" _ {
    for (const [name, item] of entries) if (item.kind === "lambda") item.clause.name = name;
    return { kind: "record", entries, at: here() };
  }
  / "(" _ items:Expression|1.., "," _| ")" _ { return items.length === 1 ? items[0] : { kind: "tuple", items, at: here() }; }

Declaration = @(
    "val" End pattern:Pattern "=" _ expression:Expression { return { kind: "val", pattern, expression, at: here() }; }
  / "def" End isClass:("class" End &Name)? name:Name clause:Clause { return { ...clause, name, isClass: !!isClass }; }
  / "def" End Name Types? TypeTuple "::" _ Type { return { kind: "signature" }; }
  / "import" End kind:("site" / "class") End name:Name "=" _ from:String { return { kind, name, from, at: here() }; }
  / "import" End "type" End Name "=" _ String { return { kind: "alias" }; }
  / "include" End path:String { return options.include(path, here()); }
  / "type" End name:Name Types? "=" _ constructors:Constructor|1.., "|" _| { return { kind: "datatype", name, constructors }; }
  / "type" End Name Types? "=" _ Type { return { kind: "alias" }; }) ("#" _)?
Constructor = name:Name "(" _ slots:(Type / "_" End)|.., "," _| ")" _ { return [name, slots.length]; }
Clause = Types? "(" _ parameters:Patterns ")" _ ("::" _ Type)? guard:("if" End "(" _ @Expression ")" _)? "=" _ body:Expression
  { return { kind: "def", parameters, guard, body, at: here() }; }

Patterns = Pattern|.., "," _|
Pattern = items:BasePattern|1.., ":" !":" _| alias:("as" End @Variable)? ("::" _ Type)? {
  const pattern = items.length === 1 ? items[0] : { kind: "cons", items };
  return alias ? { kind: "as", pattern, alias } : pattern;
}
BasePattern "a pattern"
  = Negative
  / Literal
  / "_" End { return { kind: "wildcard" }; }
  / target:Variable items:("(" _ @Patterns ")" _)? { return items ? { kind: "call", target, items } : target; }
  / "(" _ items:Pattern|1.., "," _| ")" _ { return items.length === 1 ? items[0] : { kind: "tuple", items }; }
  / "[" _ items:Patterns "]" _ { return { kind: "list", items }; }
  / "{." _ entries:(@Name "=" _ @Pattern)|.., "," _| ".}" _ { return { kind: "record", entries }; }

Type "a type" = Name Types? / TypeTuple / "{." _ (Name "::" _ Type)|.., "," _| ".}" _ / "lambda" End Types? TypeTuple "::" _ Type
Types = "[" _ Type|.., "," _| "]" _
TypeTuple = "(" _ Type|.., "," _| ")" _

Negative = "-" _ digits:Digits { return constant(number(`-${digits}`, here)); }
Literal
  = digits:Digits { return constant(number(digits, here)); }
  / text:String { return constant(text); }
  / word:("true" / "false" / "null" / "signal") End { return constant(word === "signal" ? SIGNAL : JSON.parse(word)); }
Digits "a number" = @$([0-9]+ ("." [0-9]+)? ([Ee] [+-]? [0-9]+)?) _
String = '"' parts:(Verbatim / "\\" @Escape)* ('"' / "" { error("This string is not closed on its line."); }) _
  { return parts.join(""); }
Verbatim = [^"\\\n]+ { return decoded(text(), here); }
Escape
  = "u" code:$Hex|4| { return String.fromCharCode(parseInt(code, 16)); }
  / "u{" codes:(code:$Hex|1..6| &{ return parseInt(code, 16) <= 0x10ffff; } { return parseInt(code, 16); })|1.., " "+| "}"
    { return codes.map((code) => String.fromCodePoint(code)).join(""); }
  / letter:. { return { f: "\f", n: "\n", r: "\r", t: "\t" }[letter] ?? letter; }
Hex = [0-9a-f]i

Variable = name:Name { return { kind: "variable", name, at: here() }; }
Name "a name"
  = !(Keyword !Part) name:$(Letter Part*) _ { return name.normalize(); }
  / "(" @$("0-" / "**" / "&&" / "||" / "<:" / ":>" / "<=" / ">=" / "/=" / ":=" / [-+*/%~=:?]) ")" _
Keyword = "as" / "def" / "else" / "if" / "import" / "include" / "lambda" / "signal" / "stop" / "then" / "type" / "val"
  / "true" / "false" / "null" / "_"
Letter = [a-zA-Z_] / [\p{ID_Start}]
Part = [a-zA-Z0-9_'] / [\p{ID_Continue}]
End "space" = !Part _

_ "space" = &{ options.reached.offset = offset(); return true; } ([ \t\n\v\f\u0085\u00a0\u200e\u200f\u2028\u2029]+ / "--" [^\n\f\u0085\u2028\u2029]* / Comment)*
Comment = "{-" (Comment / !"-}" .)* ("-}" / "" { options.unclosed = true; }) { if (options.unclosed) error("This comment is never closed."); }
