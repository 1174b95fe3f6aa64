from bot.commands.main import main

main()
