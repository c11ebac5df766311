// XPath 1.0, as the syntax tree of process/bpel/xpath.ts.

{{
const chain = (first, rest) => rest.reduce((left, [operator, right]) => ({ kind: "operator", operator, args: [left, right] }), first);
const step = (axis, test, predicates = []) => ({ axis, test, predicates });
const BELOW = step("descendant-or-self", "node()");
}}

Start = _ @Or

Or = first:And rest:(@"or" End @And)* { return chain(first, rest); }
And = first:Equality rest:(@"and" End @Equality)* { return chain(first, rest); }
Equality = first:Order rest:(@("=" / "!=") _ @Order)* { return chain(first, rest); }
Order = first:Sum rest:(@("<=" / "<" / ">=" / ">") _ @Sum)* { return chain(first, rest); }
Sum = first:Product rest:(@[+-] _ @Product)* { return chain(first, rest); }
Product = first:Unary rest:(@Times @Unary)* { return chain(first, rest); }
Times = @"*" _ / @("div" / "mod") End
Unary = "-" _ operand:Unary { return chain({ kind: "literal", value: -0 }, [["-", operand]]); } / Union
Union = first:Path rest:(@"|" _ @Path)* { return chain(first, rest); }

Path
  = from:Filter steps:Further* { return steps.length === 0 ? from : { kind: "path", from, steps: steps.flat() }; }
  / steps:Further+ { return { kind: "path", from: "root", steps: steps.flat() }; }
  / "/" _ { return { kind: "path", from: "root", steps: [] }; }
  / first:Step rest:Further* { return { kind: "path", from: "context", steps: [first, ...rest.flat()] }; }
Further = "//" _ next:Step { return [BELOW, next]; } / "/" _ next:Step { return [next]; }
Step
  = ".." _ { return step("parent", "node()"); }
  / "." _ { return step("self", "node()"); }
  / axis:Axis? test:Test predicates:Predicate* { return step(axis ?? "child", test, predicates); }
Axis = "@" _ { return "attribute"; } / @Name _ "::" _
Test
  = kind:NodeKind _ "(" _ target:String? _ ")" _ { return `${kind}(${target === null ? "" : JSON.stringify(target)})`; }
  / @$("*" / Name ":*" / QName) _ !"("
NodeKind = "comment" / "text" / "processing-instruction" / "node"
Predicate = "[" _ @Or "]" _

Filter = from:Primary _ predicates:Predicate* { return predicates.length === 0 ? from : { kind: "filter", from, predicates }; }
Primary
  = "$" name:QName { return { kind: "variable", name }; }
  / "(" _ @Or ")"
  / value:String { return { kind: "literal", value }; }
  / ([0-9]+ ("." [0-9]*)? / "." [0-9]+) { return { kind: "literal", value: Number(text()) }; }
  / !(NodeKind _ "(") name:QName _ "(" _ args:Or|.., "," _| ")" { return { kind: "call", name, args }; }
String = '"' @$[^"]* '"' / "'" @$[^']* "'"

QName = $(Name (":" Name)?)
Name = $([A-Za-z_\u00C0-\uFFFD] NameCharacter*)
NameCharacter = [A-Za-z0-9_.\u00B7-\uFFFD-]
End = !NameCharacter _
_ = [ \t\r\n]*
