@echo off
rem Double-click to start Kith on Windows. The first start installs uv, Python and Kith's libraries.
cd /d "%~dp0.."
set "PATH=%PATH%;%USERPROFILE%\.local\bin"
where uv >nul 2>nul || powershell -NoProfile -ExecutionPolicy ByPass -c "irm https://astral.sh/uv/install.ps1 | iex"
uv run --no-dev --extra web --extra screens kith web --open
if errorlevel 1 pause
