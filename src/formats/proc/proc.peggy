// The .proc language; see docs/proc.md. Each token takes the space after it. `syntax` is a SyntaxBuilder.
{
  const { syntax } = options;
  let inProperty = false;
}

Start = _ @Declaration*

Declaration
  = "service" Gap name:Name parameters:Parameters? returns:Returns? traits:Trait*
    { return syntax.service(name, parameters, returns, traits); }
  / "process" Gap name:Name parameters:Parameters? returns:Returns? traits:Clause* body:Block
    { return syntax.process(name, parameters, returns, traits, body); }
  / "type" Gap name:Name { return ["types", name]; }
  / "assume" Gap fact:Expression { return ["assumptions", fact]; }
  / kind:("assert" / "possible") Gap name:Name ":" _ formula:Formula
    { return ["properties", { ...name, kind, formula }]; }
  / "measure" Gap name:Name ":" _ "from" Gap from:Expression "to" Gap to:Expression
    { return ["measures", { ...name, from, to }]; }

Parameters = "(" _ @Parameter|.., Comma| ")" _
Parameter = name:Name type:Returns? { return type ? { ...name, type } : name; }
Returns = ":" _ @Type
Trait = kind:("trusted" / "deterministic") Gap Comma? { return { kind }; } / Clause
Clause = kind:("requires" / "ensures") Gap fact:Expression { return { kind, fact }; }

Type "a type"
  = name:Name args:("<" In @Type|1.., Comma| ">" Out)? { return { ...name, args: args ?? [] }; }
  / "(" In args:Type|2.., Comma| ")" Out { return { name: "Tuple", args, ...syntax.at(offset()) }; }

Block = "{" In @(@Statement (";" _)?)* "}" Out

Statement = &[\p{L}_`(] @(If / Guard / Assignment / Parallel / Loop / Choose / Pick / Simple / Invoke) / NoStatement
NoStatement "a statement" = []

If = head:IfHead body:Block otherwise:("else" Gap @(Block / Deeper nested:If Out { return [nested]; }))?
  { return { kind: "if", origin: head.origin, condition: head.condition, body, otherwise: otherwise ?? [] }; }
IfHead = "if" Gap condition:Expression { return { condition, origin: syntax.origin(range()) }; }

Guard = "guard" Gap condition:Expression { return { kind: "guard", origin: syntax.origin(range()), condition }; }

Assignment = targets:(Name|1.., Comma| / Targets) "=" !"=" _ value:Expression
  { return syntax.assignment(targets, value, syntax.origin(range())); }
Targets = "(" _ @Name|.., Comma| ")" _
Invoke = call:Call { return syntax.assignment([], call, syntax.origin(range())); }

Parallel = origin:ParallelHead branches:Block|1.., "and" Gap| { return { kind: "parallel", origin, branches }; }
ParallelHead = "parallel" Gap { return syntax.origin(range()); }

Choose = origin:ChooseHead branches:Block|1.., "or" Gap| { return { kind: "choose", origin, branches }; }
ChooseHead = "choose" Gap { return syntax.origin(range()); }

Loop = head:LoopHead invariants:("invariant" Gap @Expression)* body:Block { return { ...head, invariants, body }; }
LoopHead
  = "while" Gap condition:Expression { return { kind: "while", origin: syntax.origin(range()), condition }; }
  / "foreach" Gap variable:Name "in" Gap set:Expression
    { return { kind: "foreach", origin: syntax.origin(range()), variable, set }; }

Pick = origin:PickHead "{" In branches:(trigger:Trigger body:Block { return { trigger, body }; })+ "}" Out
  { return { kind: "pick", origin, branches }; }
PickHead = "pick" Gap { return syntax.origin(range()); }
Trigger = step:("on" Gap @Reception / "after" Gap time:Time { return { kind: "after", ...time }; })
  { return { ...step, origin: syntax.origin(range()) }; }

Simple = step:SimpleStep { return { ...step, origin: syntax.origin(range()) }; }
SimpleStep
  = "return" !Letter args:([ \t]* ![\r\n] !"//" @Expression|1.., Comma|)? _ { return { kind: "return", args: args ?? [] }; }
  / "send" Gap message:Name args:Arguments? "to" Gap partner:Name
    { return { kind: "send", message: message.name, partner, args: args ?? [] }; }
  / "receive" Gap @Reception
  / kind:("wait" / "work") Gap time:Time { return { kind, ...time }; }
  / "mark" Gap mark:Name { return { kind: "mark", name: mark.name }; }
  / "skip" Gap { return { kind: "skip" }; }
Reception = message:Name targets:Targets? "from" Gap partner:Name
  { return { kind: "receive", message: message.name, partner, targets: targets ?? [] }; }

Time = least:Number leastUnit:Unit? most:(".." _ @Number @Unit?)? { return syntax.time(least, leastUnit, most, offset()); }
  / "-" _ Number { syntax.refuseNegativeTime(offset()); }
Unit "a unit of time, such as days" = word:$Letter+ &{ return syntax.isUnit(word); } _ { return word; }

Formula = &{ return (inProperty = true); } formula:Expression { inProperty = false; return formula; }

// Operators are read as a flat list and ordered afterwards, which is faster than a rule for each level.
Expression = first:Operand rest:(Infix Operand)* { return syntax.expression(first, rest); }
Operand
  = prefixes:Prefix* primary:Primary fields:("." !"." @Name)* { return syntax.operand(prefixes, primary, fields); }
NoExpression "an expression" = []

Prefix "an operator"
  = operator:("-" / "!" / @"not" !Letter / &{ return inProperty; } @$("throughout" / "sometime" / [GFX]) !Letter) _
    { return { operator, ...syntax.at(offset()) }; }
Infix "an operator"
  = ("<==>" / "<=>" / "<->") _ { return "iff"; }
  / ("==>" / "=>" / "->") _ { return "implies"; }
  / @$([=!<>] "=" / [-+*/%<>] / "&&" / "||") _
  / @$("and" / "or" / "implies" / "iff" / "intersect" / "in" / "union" / "minus" / "subset") Gap
  / "not" Gap "in" Gap { return "not in"; }
  / &{ return inProperty; } @$("^" / [UR] !Letter) _

Primary
  = name:Identifier args:([ \t]* @Arguments)? _ { return syntax.reference(name, args, offset()); }
  / value:Number unit:(&{ return inProperty; } @Unit)? { return syntax.number(value, unit, offset()); }
  / value:(String / "true" Gap { return true; } / "false" Gap { return false; } / "null" Gap { return null; })
    { return { kind: "literal", value, ...syntax.at(offset()) }; }
  / items:Arguments { return items.length === 1 ? items[0] : syntax.node({ kind: "tuple", items }, offset()); }
  / "{" In items:Expression|.., Comma| "}" Out { return syntax.node({ kind: "set", items }, offset()); }
  / kind:("forall" / "exists") !Letter In variables:Name|1.., Comma| range:Range ":" _ body:Expression Out
    { return variables.reduceRight((body, variable) => syntax.node({ kind, variable, ...range, body }, offset()), body); }
  / &{ return inProperty; } "[" In operand:Expression "]" Out { return syntax.bracketed(operand, offset()); }
  / NoExpression
Range = "in" Gap set:Expression { return { set }; } / type:Returns { return { type }; }
Call = name:Identifier [ \t]* args:Arguments { return syntax.reference(name, args, offset()); }
Arguments = "(" In @Expression|.., Comma| ")" Out

Name "a name" = name:Identifier _ { return syntax.name(name, offset()); }
Identifier "a name"
  = word:$(![0-9] Letter+) !{ return syntax.isReserved(word); } { return word; }
  / "`" name:$[^`\r\n]+ "`" { return syntax.verbatim(name, offset()); }
Letter = [a-zA-Z0-9_] / &[^\0-\x7f] [\p{L}\p{N}\p{M}]
Number "a number" = digits:$([0-9]+ ("." [0-9]+)?) _ { return syntax.amount(digits, offset()); }
String = text:$('"' ([^"\\\r\n] / "\\" .)* '"'?) _ { return syntax.string(text, offset()); }

Comma = "," _
Gap = !Letter _
In = Deeper _
Deeper = "" { syntax.enter(offset()); }
Out = _ { syntax.leave(); }
_ "space" = [ \t\r\n\u00a0]* (Comment [ \t\r\n\u00a0]*)*
Comment = "//" [^\r\n]* / "/*" (!"*/" .)* "*/"
