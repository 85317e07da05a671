"""sparse-lsp-server, spoken to as an editor does."""

import json
import re

from support.tool import run_tool

GRAPH = """\
func.func @main(%a: !sparse.csr<?x?xf32>) -> tensor<f32> {
  %s = sparse.sum %a ATTRIBUTES : (!sparse.csr<?x?xf32>) -> tensor<f32>
  return %s : tensor<f32>
}
"""
DOCUMENT = {"uri": "file:///graph.mlir", "languageId": "mlir", "version": 1}


def converse(*requests):
    """The server's messages. A request has its position as its id."""
    messages = [("initialize", {"capabilities": {}}), *requests, ("shutdown", None), ("exit", None)]
    stream = ""
    for number, (method, parameters) in enumerate(messages):
        asks = {} if method == "exit" or "/did" in method else {"id": number}
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters} | asks)
        stream += f"Content-Length: {len(body)}\r\n\r\n{body}"
    printed = run_tool("sparse-lsp-server", stdin=stream).stdout
    return [json.loads(body) for body in re.split(r"Content-Length: \d+\s+", printed)[1:]]


def opening(attributes):
    text = GRAPH.replace("ATTRIBUTES", attributes)
    return "textDocument/didOpen", {"textDocument": DOCUMENT | {"text": text}}


def test_a_mistake_is_marked_on_its_line():
    (diagnostic,) = converse(opening("{axs = [0]}"))[1]["params"]["diagnostics"]
    assert diagnostic["range"]["start"]["line"] == 1
    assert "did you mean 'axes'" in diagnostic["message"]


def test_definitions_and_completions():
    def at(line, character):
        return {"textDocument": DOCUMENT, "position": {"line": line, "character": character}}

    _, published, definition, completion, _ = converse(
        opening(""), ("textDocument/definition", at(2, 10)), ("textDocument/completion", at(1, 14))
    )
    assert published["params"]["diagnostics"] == []
    assert definition["result"][0]["range"]["start"] == {"line": 1, "character": 2}
    assert "matmul" in [item["label"] for item in completion["result"]["items"]]
