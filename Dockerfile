FROM python:3.13-slim

# Printed cards take their faces from the system.
RUN apt-get update \
 && apt-get install -y --no-install-recommends fonts-inter fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home parlour \
 && install -d -o parlour -m 700 /data

COPY requirements/run.txt /src/requirements/
RUN pip install --no-cache-dir -r /src/requirements/run.txt
COPY . /src
RUN pip install --no-cache-dir --no-deps /src

USER parlour
WORKDIR /data
ENV PARLOUR_DATA=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
  CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz', timeout=10)"]
ENTRYPOINT ["parlour"]
CMD ["serve", "--host", "0.0.0.0"]
