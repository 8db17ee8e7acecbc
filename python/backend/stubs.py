"""Prints the type stub of gesso._stage, with each option of the table as a keyword."""
import ast
import sys
from pathlib import Path

from gesso import OPTIONS, _stage


class Stubber(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
        others = [mark for mark in node.decorator_list if ast.unparse(mark) != "takes_options"]
        if others != node.decorator_list:
            node.decorator_list = others
            node.args.kwarg = None
            for option in OPTIONS.values():
                hint = ast.parse(option.hint, mode="eval").body
                node.args.kwonlyargs.append(ast.arg(option.name, hint))
                node.args.kw_defaults.append(ast.Constant(...))
        node.body = node.body[:1] if ast.get_docstring(node) else []
        node.body.append(ast.Expr(ast.Constant(...)))
        return node


if __name__ == "__main__":
    module = Stubber().visit(ast.parse(Path(_stage.__file__).read_text("utf-8")))
    sys.stdout.write(f"{ast.unparse(module)}\nfrom collections.abc import Iterable\n")
