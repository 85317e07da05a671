"""sparse-lsp-server, spoken to as an editor does."""

import json
import re

from support.tool import run_tool

GRAPH = """\
func.func @main(%a: !sparse.csr<?x?xf32>) -> tensor<f32> {
  %s = OP
  return %s : tensor<f32>
}
"""
SUM = "sparse.sum %a {axes = [0, 1]} : (!sparse.csr<?x?xf32>) -> tensor<f32>"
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


def opening(op):
    text = GRAPH.replace("OP", op)
    return "textDocument/didOpen", {"textDocument": DOCUMENT | {"text": text}}


def test_a_mistake_is_marked_on_its_line():
    (diagnostic,) = converse(opening(SUM.replace("axes", "axs")))[1]["params"]["diagnostics"]
    assert diagnostic["range"]["start"]["line"] == 1
    assert "did you mean 'axes'" in diagnostic["message"]


def test_upstreams_dialects_are_known():
    root = "math.sqrt %t : tensor<f32>"
    ops = f"{SUM}\n  %t = tensor.empty() : tensor<f32>\n  %u = {root}"
    assert converse(opening(ops))[1]["params"]["diagnostics"] == []


def at(line, character):
    return {"textDocument": DOCUMENT, "position": {"line": line, "character": character}}


def test_a_use_leads_to_its_definition():
    _, published, answer, _ = converse(opening(SUM), ("textDocument/definition", at(2, 10)))
    assert published["params"]["diagnostics"] == []
    assert answer["result"][0]["range"]["start"] == {"line": 1, "character": 2}


def test_op_names_are_completed():
    answer = converse(opening("sparse."), ("textDocument/completion", at(1, 14)))[2]
    assert "matmul" in [item["label"] for item in answer["result"]["items"]]
