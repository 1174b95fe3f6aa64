"""Commands, buttons, forms and messages: check, record, enqueue, return."""
