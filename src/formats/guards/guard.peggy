// The conditions of data nets and of BPMN flows: what Java, JUEL, FEEL and the data-net editors have in common.
{{
  const SPELLINGS = { "||": "or", "&&": "and", "=": "==", "===": "==", "!==": "!=", "<>": "!=", eq: "==", ne: "!=", lt: "<", le: "<=", gt: ">", ge: ">=" };
  const binary = (left, [word, right]) =>
    ({ kind: "binary", operator: SPELLINGS[word.toLowerCase()] ?? word.toLowerCase(), left, right });
}}

Guard = _ @Or

Or = head:And tail:(@$("||" / "or"i !Letter) _ @And)* { return tail.reduce(binary, head); }
And = head:Not tail:(@$("&&" / "and"i !Letter) _ @Not)* { return tail.reduce(binary, head); }
Not = "not"i !Letter _ operand:Not { return { kind: "unary", operator: "not", operand }; } / Equality
Equality = head:Order tail:(@$("===" / "!==" / "==" / "!=" / "<>" / "=" / ("eq" / "ne") !Letter) _ @Order)* { return tail.reduce(binary, head); }
Order = head:Sum tail:(@$("<=" / ">=" / "<" !">" / ">" / ("lt" / "le" / "gt" / "ge") !Letter) _ @Sum)* { return tail.reduce(binary, head); }
Sum = head:Product tail:(@[+-] _ @Product)* { return tail.reduce(binary, head); }
Product = head:Unary tail:(@[*/%] _ @Unary)* { return tail.reduce(binary, head); }

Unary
  = "!" _ operand:Unary { return { kind: "unary", operator: "not", operand }; }
  / "-" _ operand:Unary { return { kind: "unary", operator: "-", operand }; }
  / @Primary _

Primary
  = "(" _ @Or ")"
  / digits:$([0-9]+ ("." [0-9]*)? ([eE] [+-]? [0-9]|1..3|)?) [lLdDfF]? !Letter { return options.number(digits); }
  / value:String { return { kind: "literal", value }; }
  / word:("true"i / "false"i) !Letter { return { kind: "literal", value: word.toLowerCase() === "true" }; }
  / name:$(Letter+ (("." / ":") Letter+)* "'"?) { return { kind: "variable", name }; }

String
  = '"' units:("\\" @. / [^"])* '"' { return units.join(""); }
  / "'" units:("\\" @. / [^'])* "'" { return units.join(""); }

Letter = [A-Za-z0-9_$\u00aa-\u1fff\u3040-\ud7ff]
_ = [ \t\r\n\u00a0]*
