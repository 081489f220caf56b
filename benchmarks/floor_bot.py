"""The least that a bot can do for a tap: encode a picture, and send it with a caption and buttons.

`tap_cost` runs it against a stand-in, with a board that the real bot has shown. It stores nothing and draws nothing.
"""

import asyncio
import io
import json
import os
import sys
from pathlib import Path

import discord
from PIL import Image
from telegram import InlineKeyboardButton, InlineKeyboardMarkup, InputMediaPhoto
from telegram.ext import Application, CallbackQueryHandler, CommandHandler

from bot.adapters.telegram.transport import Transport


class Sample:
    def __init__(self, folder):
        self.picture = Image.open(folder / "board.jpg").convert("RGB")
        self.text, self.rows = json.loads((folder / "board.json").read_text())

    def encode(self):
        jpeg = io.BytesIO()
        self.picture.save(jpeg, "JPEG", quality=85)
        return jpeg.getvalue()


async def on_discord(sample):
    client = discord.Client(intents=discord.Intents(guilds=True))

    @client.event
    async def on_interaction(interaction):
        view = discord.ui.View(timeout=None)
        for number, row in enumerate(sample.rows):
            for label, data in row:
                view.add_item(discord.ui.Button(label=label, custom_id=data, row=number))
        view.stop()
        file = discord.File(io.BytesIO(sample.encode()), "board.jpg")
        if interaction.message:
            await interaction.response.edit_message(content=sample.text, attachments=[file], view=view)
        else:
            await interaction.response.send_message(sample.text, file=file, view=view)

    await client.login(os.environ["DISCORD_TOKEN"])
    board = {"name": "board", "description": "The board", "options": []}
    await client.http.bulk_upsert_global_commands(client.application_id, [board])
    await client.connect()


def on_telegram(sample, our_transport):
    def keyboard():
        rows = [[InlineKeyboardButton(label, callback_data=data) for label, data in row] for row in sample.rows]
        return InlineKeyboardMarkup(rows)

    async def board(update, _):
        await update.effective_chat.send_photo(sample.encode(), sample.text, reply_markup=keyboard())

    async def tap(update, _):
        await update.callback_query.answer()
        await update.callback_query.edit_message_media(InputMediaPhoto(sample.encode(), sample.text), keyboard())

    builder = Application.builder().token(os.environ["TELEGRAM_TOKEN"]).concurrent_updates(True)
    if our_transport:
        builder = builder.request(Transport()).get_updates_request(Transport())
    application = builder.build()
    application.add_handlers([CommandHandler("board", board), CallbackQueryHandler(tap)])
    application.run_polling()


if __name__ == "__main__":
    if not os.environ.get("CHATRIG"):
        sys.exit("This bot runs only against the stand-ins: use python -m benchmarks.tap_cost.")
    kind, sample = sys.argv[1], Sample(Path(sys.argv[2]))
    if kind == "discord":
        asyncio.run(on_discord(sample))
    else:
        on_telegram(sample, our_transport=kind == "telegram-aiohttp")
