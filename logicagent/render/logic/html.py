from logicagent.render.blocks import html as as_html

__all__ = ["as_html"]
