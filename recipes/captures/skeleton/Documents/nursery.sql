CREATE TABLE plants (id INTEGER PRIMARY KEY, name TEXT, family TEXT, price REAL, stock INTEGER);
CREATE TABLE suppliers (id INTEGER PRIMARY KEY, name TEXT, town TEXT);
CREATE TABLE visits (id INTEGER PRIMARY KEY, day TEXT, guests INTEGER);
INSERT INTO plants (name, family, price, stock) VALUES
  ('Lavender', 'Lamiaceae', 4.5, 120), ('Rosemary', 'Lamiaceae', 3.75, 64), ('Foxglove', 'Plantaginaceae', 5.2, 18),
  ('Marigold', 'Asteraceae', 1.95, 240), ('Fennel', 'Apiaceae', 2.6, 37), ('Sweet pea', 'Fabaceae', 2.25, 85);
