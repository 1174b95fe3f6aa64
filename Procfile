bot: roundtable bot
worker: roundtable worker
