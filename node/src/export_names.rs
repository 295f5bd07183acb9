//! An ES module's exports are fixed before anything runs, so those of a CommonJS file are read off its
//! syntax, in the forms that Node knows: <https://nodejs.org/api/esm.html#commonjs-namespaces>

use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;
use tabscope_runtime::source::scripts::Goal;
use tabscope_runtime::source::syntax;

#[derive(Default)]
pub struct Exports {
    pub names: Vec<String>,
    /// The modules whose exports it passes on.
    pub forwarded: Vec<String>,
}

pub fn of(source: &str) -> Exports {
    let mut finder = Finder { source, exports: Exports::default() };
    if let Some(parsed) = syntax::parse(&Allocator::default(), source, Goal::FunctionBody) {
        finder.visit_program(&parsed.program);
    }
    finder.exports
}

struct Finder<'s> {
    source: &'s str,
    exports: Exports,
}

fn is_exports(object: &Expression) -> bool {
    object.is_specific_id("exports") || object.is_specific_member_access("module", "exports")
}

fn required(expression: &Expression) -> Option<String> {
    let Expression::CallExpression(call) = expression else { return None };
    call.common_js_require().map(|specifier| specifier.value.to_string())
}

impl Finder<'_> {
    /// Node reads on only while each value is a bare name, and a script that relies on a later key must fail here too.
    fn read_literal(&mut self, literal: &ObjectExpression) {
        for member in &literal.properties {
            let property = match member {
                ObjectPropertyKind::ObjectProperty(property) => property,
                ObjectPropertyKind::SpreadProperty(spread) => {
                    self.exports.forwarded.extend(required(&spread.argument));
                    continue;
                }
            };
            let starts_with_a_name = self.source[property.value.span().start as usize..]
                .starts_with(|c: char| c.is_alphabetic() || "_$".contains(c));
            let is_read =
                property.kind == PropertyKind::Init && !property.computed && (property.method || starts_with_a_name);
            self.exports.names.extend(property.key.static_name().filter(|_| is_read).map(String::from));
            let is_bare = matches!(
                property.value,
                Expression::Identifier(_) | Expression::BooleanLiteral(_) | Expression::NullLiteral(_)
            );
            if !is_read || !is_bare {
                return;
            }
        }
    }
}

impl<'a> Visit<'a> for Finder<'_> {
    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        match it.left.as_member_expression().filter(|_| it.operator.is_assign()) {
            Some(member) if is_exports(member.object()) => {
                self.exports.names.extend(member.static_property_name().map(String::from))
            }
            Some(member) if member.is_specific_member_access("module", "exports") => match &it.right {
                Expression::ObjectExpression(literal) => self.read_literal(literal),
                other => self.exports.forwarded.extend(required(other)),
            },
            _ => {}
        }
        walk::walk_assignment_expression(self, it);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        let argument = |index: usize| it.arguments.get(index).and_then(Argument::as_expression);
        match (it.callee_name(), argument(0), argument(1)) {
            (Some("defineProperty"), Some(object), Some(Expression::StringLiteral(name))) if is_exports(object) => {
                self.exports.names.push(name.value.to_string());
            }
            // What TypeScript makes of `export *`.
            (Some("__export" | "__exportStar"), Some(module), _) => self.exports.forwarded.extend(required(module)),
            _ => {}
        }
        walk::walk_call_expression(self, it);
    }
}
